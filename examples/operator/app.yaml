apiVersion: example.com/v1
kind: App
metadata:
  name: web
spec:
  replicas: 2
  port: 8080
  minAvailable: 50%
  template:
    metadata:
      labels:
        tier: front
    spec:
      containers:
        - name: main
          image: registry.example.com/web:1
          env:
            - name: MODE
              value: production
          ports:
            - containerPort: 8080
          resources:
            requests:
              cpu: "0.25"
