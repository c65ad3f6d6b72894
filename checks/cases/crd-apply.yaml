# What a patch or a replace can get wrong: required fields whose Rust default is a real choice, and
# values that the server compares by their spelling.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: pools.apply.example.com
spec:
  group: apply.example.com
  scope: Namespaced
  names: {kind: Pool, plural: pools}
  versions:
  - name: v1
    served: true
    storage: true
    schema:
      openAPIV3Schema:
        type: object
        required: [spec]
        properties:
          spec:
            type: object
            required: [enabled, replicas, storage]
            properties:
              enabled: {type: boolean}
              replicas: {type: integer}
              port: {x-kubernetes-int-or-string: true}
              limit: {type: integer, nullable: true, default: 10}
              config: {type: object, x-kubernetes-preserve-unknown-fields: true}
              storage:
                type: object
                required: [type]
                x-kubernetes-preserve-unknown-fields: true
                properties:
                  type: {type: string, enum: [ephemeral, persistent]}
                  size: &quantity
                    anyOf: [{type: integer}, {type: string}]
                    pattern: ^[0-9.]+([KMGTPE]i|[mkMG])?$
                    x-kubernetes-int-or-string: true
              fixed:
                type: object
                x-kubernetes-validations: [{rule: self == oldSelf, message: is immutable}]
                properties:
                  quota: *quantity
                  until: {type: string, format: date-time}
              groups:
                type: array
                x-kubernetes-list-type: atomic
                items:
                  type: object
                  required: [name]
                  properties:
                    name: {type: string}
                    quota: *quantity
                    weight: {type: integer, default: 1}
              records:
                type: array
                items:
                  type: object
                  properties:
                    at: {type: string, format: date-time}
                    data: {type: string, format: byte}
                    note: {type: string, nullable: true}
                    ratio: {type: number}
              holidays:
                type: array
                x-kubernetes-list-type: set
                items: {type: string, format: date-time}
              extras:
                type: object
                nullable: true
                properties: {text: {type: string}}
              zones:
                type: object
                additionalProperties:
                  type: object
                  required: [primary, replicas]
                  properties: {primary: {type: boolean}, replicas: {type: integer}}
          status:
            type: object
            properties:
              states:
                type: array
                x-kubernetes-list-type: map
                x-kubernetes-list-map-keys: [type]
                items:
                  type: object
                  required: [status, type]
                  properties:
                    type: {type: string}
                    status: {type: string, enum: ["True", "False"]}
                    lastTransitionTime: {type: string}
