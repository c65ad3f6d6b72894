apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: disks.example.com
spec:
  group: example.com
  scope: Namespaced
  names: {kind: Disk, plural: disks}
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
            required: [size]
            properties:
              class: {type: string, enum: [Fast, Cheap], default: Cheap}
              size:
                type: integer
                minimum: 1
                x-kubernetes-validations:
                - {rule: self >= oldSelf, message: a disk cannot shrink}
