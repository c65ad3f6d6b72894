# What ordinary documents have and Kubernetes' own do not.
openapi: 3.0.3
info: {title: Zoo, version: "1"}
paths: {}
components:
  schemas:
    Id: {type: integer, format: int64}
    Tags: {type: array, items: {type: string}}
    Animal:
      type: object
      required: [id, sort]
      properties:
        id: {$ref: "#/components/schemas/Id"}
        sort: {type: string}
        tags: {$ref: "#/components/schemas/Tags"}
        mother: {$ref: "#/components/schemas/Animal"}
    Cat:
      allOf:
      - $ref: "#/components/schemas/Animal"
      - {type: object, properties: {mood: {type: string, enum: [calm, cross]}}}
    Dog:
      allOf:
      - $ref: "#/components/schemas/Animal"
      - {type: object, properties: {weight: {type: number}}}
    Pet:
      oneOf: [{$ref: "#/components/schemas/Cat"}, {$ref: "#/components/schemas/Dog"}]
      discriminator:
        propertyName: sort
        mapping: {cat: "#/components/schemas/Cat", dog: "#/components/schemas/Dog"}
    Sum:
      type: object
      required: [left, right]
      properties: {left: {$ref: "#/components/schemas/Term"}, right: {$ref: "#/components/schemas/Term"}}
    Term:
      oneOf: [{$ref: "#/components/schemas/Sum"}, {type: integer}, {type: string}]
    Shape:
      anyOf:
      - {type: object, required: [radius], properties: {radius: {type: integer}}}
      - {type: object, required: [side], properties: {side: {type: integer}}}
    Tree: {type: object, additionalProperties: {$ref: "#/components/schemas/Tree"}}
    Endless:
      type: object
      required: [next]
      properties: {next: {$ref: "#/components/schemas/Endless"}}
    Cage:
      type: object
      additionalProperties: {type: integer}
      properties:
        pets: {type: object, description: "+k8s:maxProperties=1", additionalProperties: {$ref: "#/components/schemas/Pet"}}
        floor: {$ref: "#/components/schemas/Shape"}
        selector: {$ref: "#/components/schemas/io.k8s.apimachinery.pkg.apis.meta.v1.LabelSelector"}
        opened: {$ref: "#/components/schemas/io.k8s.apimachinery.pkg.apis.meta.v1.Time"}
        keeper: {$ref: "#/components/schemas/io.k8s.api.core.v1.Toleration"}
        taint: {$ref: "#/components/schemas/io.k8s.api.core.v1.Taint"}
    io.k8s.api.core.v1.Toleration: {type: object, properties: {key: {type: string}}}
    io.k8s.api.core.v1.Taint: {type: object, properties: {flavour: {type: string}}}
