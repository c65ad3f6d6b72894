# CRDs that a server accepts, with one of everything for the mutations to break.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: shelves.differential.example.com
  labels: {app.kubernetes.io/name: shelf}
  annotations: {note: kept}
spec:
  group: differential.example.com
  scope: Namespaced
  names: {plural: shelves, singular: shelf, kind: Shelf, listKind: Shelves, shortNames: [sh], categories: [all]}
  conversion:
    strategy: Webhook
    webhook:
      conversionReviewVersions: [v1]
      clientConfig:
        service: {name: shelf, namespace: default, path: /convert, port: 443}
  versions:
    - name: v1
      served: true
      storage: true
      subresources:
        status: {}
        scale: {specReplicasPath: .spec.count, statusReplicasPath: .status.count}
      additionalPrinterColumns:
        - {name: Count, type: integer, format: int32, jsonPath: .spec.count}
      selectableFields:
        - jsonPath: .spec.color
      schema:
        openAPIV3Schema:
          type: object
          properties:
            kind: {type: string}
            metadata:
              type: object
              properties:
                name: {type: string, maxLength: 20}
            spec:
              type: object
              properties:
                color: {type: string, enum: [red, green], default: red}
                count: {type: integer, minimum: 1, maximum: 9, default: 2}
    - name: v1beta1
      served: false
      storage: false
      deprecated: true
      deprecationWarning: use v1
      schema:
        openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: lists.differential.example.com}
spec:
  group: differential.example.com
  scope: Cluster
  names: {plural: lists, kind: Lister}
  versions:
    - name: v1
      served: true
      storage: true
      schema:
        openAPIV3Schema:
          type: object
          properties:
            ports:
              type: array
              x-kubernetes-list-type: map
              x-kubernetes-list-map-keys: [port, name]
              items:
                type: object
                required: [port]
                properties:
                  port:
                    x-kubernetes-int-or-string: true
                    anyOf: [{type: integer}, {type: string}]
                  name: {type: string, default: a, pattern: "^[a-z]+$"}
                  tls: {type: object}
            tags:
              type: array
              x-kubernetes-list-type: set
              items: {type: string}
            pairs:
              type: array
              x-kubernetes-list-type: set
              items: {type: object, x-kubernetes-map-type: atomic}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: shapes.differential.example.com}
spec:
  group: differential.example.com
  scope: Cluster
  names: {plural: shapes, kind: Shape}
  versions:
    - name: v1
      served: true
      storage: true
      schema:
        openAPIV3Schema:
          type: object
          anyOf:
            - properties:
                source: {required: [name]}
          properties:
            source:
              type: object
              default: {name: a, sizes: [1.5]}
              oneOf: [{required: [name]}, {required: [url]}]
              not: {required: [port]}
              x-kubernetes-validations:
                - {rule: 1 == 1, message: never, reason: FieldValueInvalid, fieldPath: .name}
              properties:
                name: {type: string, minLength: 1}
                url: {type: string, nullable: true}
                sizes: {type: array, maxItems: 2, items: {type: number}}
            limits:
              type: object
              additionalProperties:
                x-kubernetes-int-or-string: true
                allOf:
                  - anyOf: [{type: integer}, {type: string}]
            template:
              type: object
              x-kubernetes-embedded-resource: true
              properties:
                kind: {type: string}
                metadata:
                  type: object
                  properties:
                    labels: {type: object, additionalProperties: {type: string}}
