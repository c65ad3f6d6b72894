# Copies of built-in types, look-alikes that are none, and values that a careless type would change.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: gadgets.embedded.example.com
  labels: {app: gadgets}
  annotations: {example.com/note: kept}
spec:
  group: embedded.example.com
  scope: Namespaced
  names: {kind: Gadget, plural: gadgets, shortNames: [gd]}
  conversion: {strategy: None}
  versions:
  - name: v1
    served: true
    storage: true
    subresources: {status: {}}
    additionalPrinterColumns: [{name: Size, type: string, jsonPath: .spec.size}]
    selectableFields: [{jsonPath: .spec.note}]
    schema:
      openAPIV3Schema:
        type: object
        required: [spec]
        properties:
          spec:
            type: object
            x-kubernetes-validations: [{rule: "!has(self.note) || self.note != 'x'", message: no x}]
            properties:
              note: {type: string, maxLength: 20}
              ratio: {type: number}
              mask: {type: integer, format: int32}
              weight: {type: integer, format: int32, minimum: 0, maximum: 100}
              seenAt: {type: string, format: date-time}
              size: &quantity
                anyOf: [{type: integer}, {type: string}]
                pattern: ^[0-9.]+([KMGTPE]i|[mkMG])?$
                x-kubernetes-int-or-string: true
              resources:
                type: object
                properties:
                  limits: {type: object, additionalProperties: *quantity}
                  requests: {type: object, additionalProperties: *quantity}
              selector:
                type: object
                description: Which gadgets are peers.
                x-kubernetes-map-type: atomic
                properties:
                  matchLabels: {type: object, maxProperties: 8, additionalProperties: {type: string}}
                  matchExpressions:
                    type: array
                    items:
                      type: object
                      required: [operator, key]
                      properties:
                        key: {type: string}
                        operator: {type: string, enum: [In, NotIn]}
                        values: {type: array, items: {type: string}}
              envFrom:
                type: object
                properties:
                  prefix: {type: string}
                  configMapRef: &reference
                    type: object
                    properties: {name: {type: string, default: ""}, optional: {type: boolean}}
                  secretRef: *reference
              primary: &endpoint
                type: object
                properties: {host: {type: string}, port: {x-kubernetes-int-or-string: true}}
                oneOf: [{required: [host]}, {properties: {port: {enum: [80]}}, required: [port]}]
              standby: *endpoint
              manifest:
                type: object
                x-kubernetes-embedded-resource: true
                properties:
                  metadata: {type: object, properties: {name: {type: string}}}
                  size: {type: integer}
          status:
            type: object
            properties:
              conditions:
                type: array
                x-kubernetes-list-type: map
                x-kubernetes-list-map-keys: [type]
                items:
                  type: object
                  required: [lastTransitionTime, message, reason, status, type]
                  properties: &condition
                    lastTransitionTime: {type: string, format: date-time}
                    message: {type: string, maxLength: 32768}
                    observedGeneration: {type: integer, format: int64}
                    reason: {type: string}
                    status: {type: string, enum: ["True", "False", Unknown]}
                    type: {type: string}
              laxConditions:
                type: array
                items: {type: object, required: [status, type], properties: *condition}
              richConditions:
                type: array
                items:
                  type: object
                  required: [lastTransitionTime, message, reason, status, type]
                  properties: {<<: *condition, severity: {type: string}}
---
apiVersion: embedded.example.com/v1
kind: Gadget
metadata: {name: first}
spec:
  ratio: 9007199254740993
  seenAt: "2025-03-04T05:06:07.123456Z"
  size: 1Gi
  selector: {matchLabels: {app: gadget}}
  envFrom: {secretRef: {name: "", optional: true}, configMapRef: {name: ""}}
  mask: 4294901760
  weight: 7
  manifest: {apiVersion: v1, kind: Thing, metadata: {name: a, labels: {b: c}}, size: 1}
status:
  conditions: [{type: Ready, status: "True", reason: Up, message: "", lastTransitionTime: "9999-12-31T23:59:59Z"}]
  laxConditions: [{type: Ready, status: "True"}]
  richConditions: [{type: Ready, status: "True", reason: Up, message: "", lastTransitionTime: "0001-01-01T00:00:00Z", severity: Low}]
