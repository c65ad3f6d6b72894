# Objects that a fresh server lacks, keyed by their collection. The server adds defaults, times,
# managed fields and the nulls of Go's nil slices.
/api/v1/namespaces/default/pods:
  metadata: {name: seed, labels: {app: seed}}
  spec:
    containers:
    - name: main
      image: app
      ports: [{name: http, containerPort: 8080}]
      resources: {requests: {cpu: 0.5, memory: 1.5Gi}}
      livenessProbe: {httpGet: {port: http}}
      readinessProbe: {tcpSocket: {port: 8080}}
    volumes: [{name: nothing, projected: {}}]
/api/v1/namespaces/default/secrets:
  metadata: {name: seed}
  stringData: {text: hello, empty: ""}
/api/v1/namespaces/default/events:
  # Through events.k8s.io it has a null eventTime, which the spec calls required.
  metadata: {name: seed}
  involvedObject: {kind: Pod, namespace: default, name: seed}
/api/v1/nodes:
  metadata: {name: seed}
/apis/apps/v1/namespaces/default/statefulsets:
  metadata: {name: seed}
  spec:
    serviceName: seed
    selector: {matchLabels: {app: seed}}
    template:
      metadata: {labels: {app: seed}}
      spec: {containers: [{name: main, image: app}]}
    volumeClaimTemplates:
    - metadata: {name: data}
      spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}
/apis/apps/v1/namespaces/default/controllerrevisions:
  metadata: {name: seed}
  revision: 1
  data: {any: {deep: [1, text]}}
/apis/batch/v1/namespaces/default/cronjobs:
  metadata: {name: seed}
  spec:
    schedule: "@daily"
    jobTemplate: {spec: {template: {spec: {restartPolicy: Never, containers: [{name: main, image: app}]}}}}
/apis/discovery.k8s.io/v1/namespaces/default/endpointslices:
  metadata: {name: seed}
  addressType: IPv4
/apis/rbac.authorization.k8s.io/v1/clusterroles:
  metadata: {name: seed}
/apis/apiextensions.k8s.io/v1/customresourcedefinitions:
  metadata: {name: seeds.example.com}
  spec:
    group: example.com
    scope: Cluster
    names: {kind: Seed, plural: seeds}
    versions:
    - name: v1
      served: true
      storage: true
      schema:
        openAPIV3Schema:
          type: object
          properties:
            sizes: {type: array, items: {type: integer, minimum: 1, maximum: 2.5}, default: [1]}
            labels: {type: object, additionalProperties: {type: string}}
