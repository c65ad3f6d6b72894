---
# Source: chart/templates/empty.yaml
---
# Source: chart/templates/disk.yaml
apiVersion: example.com/v1
kind: Disk
metadata:
  name: data
spec:
  size: 10
---
# Source: chart/templates/deployment.yaml
apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
  creationTimestamp: null
spec:
  selector: {matchLabels: {app: web}}
  template:
    metadata:
      creationTimestamp: null
      labels: {app: web}
    spec:
      containers:
      - name: web
        image: web
        resources: {requests: {cpu: 0.5, memory: 1Gi}, limits: {cpu: 2}}
        livenessProbe: {httpGet: {port: 8080}}
        readinessProbe: {httpGet: {port: http}}
