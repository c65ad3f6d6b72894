# Kinds and fields named like what generated code itself needs.
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: options.names.example.com}
spec:
  group: names.example.com
  scope: Cluster
  names: {kind: Option, plural: options}
  versions:
  - name: v1
    served: true
    storage: true
    subresources: {status: {}}
    schema:
      openAPIV3Schema:
        type: object
        properties:
          status: {type: array, items: {type: string}}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: strings.names.example.com}
spec:
  group: names.example.com
  scope: Cluster
  names: {kind: String, plural: strings}
  versions:
  - name: v1
    served: true
    storage: true
    subresources: {status: {}}
    schema:
      openAPIV3Schema:
        type: object
        properties:
          status: {type: array, items: {type: string}}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: vecs.names.example.com}
spec:
  group: names.example.com
  scope: Cluster
  names: {kind: Vec, plural: vecs}
  versions:
  - name: v1
    served: true
    storage: true
    subresources: {status: {}}
    schema:
      openAPIV3Schema:
        type: object
        properties:
          status: {type: array, items: {type: string}}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: defaults.names.example.com}
spec:
  group: names.example.com
  scope: Cluster
  names: {kind: Default, plural: defaults}
  versions:
  - name: v1
    served: true
    storage: true
    subresources: {status: {}}
    schema:
      openAPIV3Schema:
        type: object
        properties:
          status: {type: array, items: {type: string}}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: results.names.example.com}
spec:
  group: names.example.com
  scope: Cluster
  names: {kind: Result, plural: results}
  versions:
  - name: v1
    served: true
    storage: true
    subresources: {status: {}}
    schema:
      openAPIV3Schema:
        type: object
        properties:
          status: {type: array, items: {type: string}}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: selfs.names.example.com}
spec:
  group: names.example.com
  scope: Cluster
  names: {kind: Self, plural: selfs}
  versions:
  - name: v1
    served: true
    storage: true
    subresources: {status: {}}
    schema:
      openAPIV3Schema:
        type: object
        properties:
          status: {type: array, items: {type: string}}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: descriptorss.names.example.com}
spec:
  group: names.example.com
  scope: Cluster
  names: {kind: Descriptors, plural: descriptorss}
  versions:
  - name: v1
    served: true
    storage: true
    subresources: {status: {}}
    schema:
      openAPIV3Schema:
        type: object
        properties:
          status: {type: array, items: {type: string}}
          spec:
            type: object
            properties:
              option: &inner {type: object, properties: {some: {type: string, enum: [None, Unrecognized]}}}
              string: {type: object, properties: {vec: {type: array, items: {type: string}}}}
              box: *inner
              bool: {type: object, properties: {str: *inner, flag: {type: boolean}}}
              kubesmith: {type: object, properties: {descriptors: {type: object, properties: {core: *inner}}}}
              "../x": {type: object, properties: {"../y": *inner}}
---
apiVersion: names.example.com/v1
kind: Descriptors
metadata: {name: first}
spec: {option: {some: None}, box: {some: Unrecognized}, "../x": {"../y": {some: Newer}}}
status: [a]
