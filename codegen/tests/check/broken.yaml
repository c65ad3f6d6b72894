# Objects of other kinds are passed over.
apiVersion: v1
kind: Namespace
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: app.example.com
spec:
  group: example.com
  scope: Namespaced
  names: {plural: apps, kind: App}
  versions:
    - name: v1
      served: true
      storage: true
      schema:
        openAPIV3Schema:
          type: object
          properties:
            port: {type: string, format: int-or-string}
            zone: {type: string, pattern: "^[a-z]+$", default: EU, maxLenght: 9}
            backends:
              type: array
              x-kubernetes-list-type: map
              x-kubernetes-list-map-keys: [name]
              items:
                type: object
                properties:
                  name: {type: string}
