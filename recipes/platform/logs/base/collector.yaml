apiVersion: apps/v1
kind: DaemonSet
metadata:
  name: collector
spec:
  selector:
    matchLabels:
      app: collector
  template:
    metadata:
      labels:
        app: collector
    spec:
      containers:
        - name: collector
          image: example.com/collector:1.8
          env:
            - name: DEBUG
              value: "true"
          resources:
            limits:
              memory: 128Mi
