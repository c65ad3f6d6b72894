origin: Kubernetes
types:
  com.example.v1.Part:
    body:
      Struct:
        fields:
        - name: caBundle
          node:
            nullable: true
            shape:
              Scalar: Bytes
          presence: Optional
          required: false
        - name: spare
          node:
            map_type: granular
            nullable: true
            shape:
              Named: com.example.v1.Part
          presence: Optional
          required: false
        - name: type
          node:
            shape:
              Scalar: String
          presence: Always
          required: true
    map_type: atomic
    name:
      namespace:
      - com
      - example
      - v1
      stem: Part
    representation: Own
    usual_keys:
    - name: type
  com.example.v1.Widget:
    body:
      Struct:
        fields:
        - name: parts
          node:
            description: What it is made of.
            nullable: true
            shape:
              List:
              - shape:
                  Named: com.example.v1.Part
              - Map:
                - name: type
          patch:
            merge_key: type
            strategy: merge,retainKeys
          presence: Optional
          required: false
        resource:
          list_kind: null
          plural: widgets
          scope: Namespace
          subresources:
          - status
          type_meta:
            group: example.com
            kind: Widget
            version: v1
    description: Widget is a <sample> resource.
    name:
      namespace:
      - com
      - example
      - v1
      stem: Widget
    representation: Own
