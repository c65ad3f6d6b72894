# What OpenAPI 3.1 takes from JSON Schema.
openapi: 3.1.0
info: {title: JSON Schema, version: "1"}
components:
  schemas:
    Base:
      type: object
      required: [id]
      properties:
        id: {type: integer, exclusiveMinimum: 0}
    Order:
      $ref: "#/components/schemas/Base"
      required: [note, buyer]
      properties:
        note: {type: [string, "null"]}
        buyer: {anyOf: [{$ref: "#/components/schemas/Order/$defs/Person"}, {type: "null"}]}
        sort: {const: order}
        state: {oneOf: [{const: open, title: Not paid}, {const: paid}]}
        amount: {type: [integer, string, array], items: {type: integer}}
        corner: {type: array, prefixItems: [{type: number}, {type: number}], items: false}
        lines: {type: array, items: {type: object, properties: {count: {type: integer}}}}
        gift: {$ref: "#/components/schemas/Order/properties/lines/items"}
        anything: true
      patternProperties: {"^x-": {type: string}}
      $defs:
        Person: {type: object, properties: {name: {type: string}}}
    Payment:
      oneOf: [{properties: {sort: {const: card}}}, {properties: {sort: {const: cash}}}]
      discriminator: {propertyName: sort}
    Event:
      oneOf: [{$ref: "#/components/schemas/Payment"}, {properties: {sort: {const: refund}}}]
    Reading:
      oneOf: [{type: number}, {type: object, properties: {unit: {type: string}}}]
    Logins:
      type: object
      properties: {realm: {type: string}}
      additionalProperties: {type: string, format: password}
