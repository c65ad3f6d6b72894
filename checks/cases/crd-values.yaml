# Values that must come back as stored, merge by their schema, or stay out of logs.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: databases.values.example.com
spec:
  group: values.example.com
  scope: Namespaced
  names: {kind: Database, plural: databases}
  versions:
    - name: v1
      served: true
      storage: true
      schema:
        openAPIV3Schema:
          type: object
          properties:
            spec:
              type: object
              properties:
                replicas: {type: integer}
                ratio: {type: number}
                expires: {type: string, format: date-time}
                limit: {type: integer, nullable: true, default: 1}
                zones: {type: array, x-kubernetes-list-type: set, items: {type: string}}
                args: {type: array, items: {type: string}}
                selector:
                  type: object
                  x-kubernetes-map-type: atomic
                  additionalProperties: {type: string}
                users:
                  type: array
                  x-kubernetes-list-type: map
                  x-kubernetes-list-map-keys: [name, realm]
                  items:
                    type: object
                    required: [name]
                    x-kubernetes-preserve-unknown-fields: true
                    properties:
                      name: {type: string}
                      realm: {type: string, default: local}
                      password: {type: string, format: password}
                      recoveryCodes: {type: array, items: {type: string, format: password}}
                # An absent name is stored as an empty one, so the built-in type loses nothing.
                defaulted:
                  type: object
                  properties:
                    prefix: {type: string}
                    configMapRef: &defaulted
                      type: object
                      properties: {name: {type: string, default: ""}, optional: {type: boolean}}
                    secretRef: *defaulted
                # Here the two differ.
                undefaulted:
                  type: object
                  properties:
                    prefix: {type: string}
                    configMapRef: &undefaulted
                      type: object
                      properties: {name: {type: string}, optional: {type: boolean}}
                    secretRef: *undefaulted
                condition:
                  type: object
                  required: [lastTransitionTime, message, reason, status, type]
                  properties:
                    lastTransitionTime: {type: string, format: date-time}
                    message: {type: string}
                    observedGeneration: {type: integer, format: int64}
                    reason: {type: string}
                    status: {type: string}
                    type: {type: string}
