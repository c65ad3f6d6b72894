# A CRD with every kind of keyword, and then valid objects of it to mutate.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: cases.objects.example.com}
spec:
  group: objects.example.com
  scope: Namespaced
  names: {kind: Case, plural: cases}
  versions:
  - name: v1
    served: true
    storage: true
    subresources:
      status: {}
      scale: {specReplicasPath: .spec.replicas, statusReplicasPath: .status.replicas}
    schema:
      openAPIV3Schema:
        type: object
        required: [spec]
        x-kubernetes-validations:
        - rule: "!has(self.spec.name) || self.spec.name != 'a' || self.metadata.name == 'a'"
        properties:
          status:
            type: object
            default: {}
            properties:
              replicas: {type: integer, default: 0}
          spec:
            type: object
            x-kubernetes-validations:
            - rule: "!has(self.ratio) || !has(self.replicas) || self.ratio <= self.replicas"
            - {rule: "has(self.name) || oldSelf.hasValue()", optionalOldSelf: true}
            properties:
              name: {type: string, minLength: 1, maxLength: 8, pattern: '^[a-z]\w*(-\d)?$'}
              replicas: {type: integer, format: int32, maximum: 9}
              ratio: {type: number, minimum: 0, exclusiveMinimum: true, multipleOf: 0.01}
              mode: {type: string, enum: [Fast, Careful], default: Fast}
              note: {type: string, nullable: true, default: none}
              wait:
                type: string
                format: duration
                x-kubernetes-validations: [{rule: "self >= duration('1m')"}]
              port:
                x-kubernetes-int-or-string: true
                anyOf: [{type: integer}, {type: string}]
                pattern: '%$'
              tags:
                type: array
                maxItems: 3
                x-kubernetes-list-type: set
                items: {type: string, maxLength: 20}
                x-kubernetes-validations: [{rule: self == oldSelf}]
              steps:
                type: array
                minItems: 1
                items:
                  type: object
                  default: {run: true}
                  properties:
                    run: {type: boolean}
                    weight: {type: integer, minimum: 1, x-kubernetes-validations: [{rule: self != 80}]}
              hosts:
                type: array
                x-kubernetes-list-type: map
                x-kubernetes-list-map-keys: [id, zone]
                items:
                  type: object
                  required: [id]
                  x-kubernetes-validations: [{rule: "self.id != self.zone"}]
                  properties:
                    id: {type: string, maxLength: 5}
                    zone: {type: string, maxLength: 5, default: a}
                    size: {type: integer, x-kubernetes-validations: [{rule: self >= oldSelf}]}
              limits:
                type: object
                minProperties: 1
                maxProperties: 2
                additionalProperties: {type: integer, default: 1, maximum: 50}
              source:
                type: object
                properties:
                  url: {type: string, format: uri}
                  path: {type: string}
                  depth: {type: integer}
                oneOf: [{required: [url]}, {required: [path], properties: {path: {pattern: ^/}}}]
                not: {required: [path, depth]}
                allOf: [{properties: {depth: {minimum: 1}}}]
              anything: {type: object, additionalProperties: true}
              free:
                type: object
                x-kubernetes-preserve-unknown-fields: true
                maxProperties: 2
                properties:
                  known: {type: object, properties: {a: {type: integer}}}
              template:
                type: object
                x-kubernetes-embedded-resource: true
                x-kubernetes-preserve-unknown-fields: true
---
apiVersion: objects.example.com/v1
kind: Case
metadata: {labels: {app: web}}
spec:
  name: web-1
  replicas: 2
  ratio: 1.5
  wait: 5m
  port: 25%
  tags: [a, b]
  steps: [{weight: 1}, null]
  hosts: [{id: x, size: 5}, {id: x, zone: b, size: 1}]
  limits: {cpu: 2, memory: null}
status: {replicas: 7}
---
apiVersion: objects.example.com/v1
kind: Case
metadata: {creationTimestamp: null}
spec:
  name: db
  note: null
  port: 80
  source: {path: /data}
  anything: {a: 1, b: [2]}
  free: {known: {a: 1}, other: {b: null}}
  template:
    apiVersion: v1
    kind: Pod
    metadata: {name: Any, namespace: prod, creationTimestamp: null, labels: {a: b}, finalizers: [a]}
    spec: {}
