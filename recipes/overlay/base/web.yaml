apiVersion: v1
kind: ConfigMap
metadata:
  name: web
data:
  config.yaml: |
    listen: ":8080"
    log:
      level: info # debug is very noisy
      format: json
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
spec:
  selector:
    matchLabels:
      app: web
  template:
    metadata:
      labels:
        app: web
    spec:
      containers:
        - name: web
          image: example.com/web:1.4.0 # each overlay pins its own
          volumeMounts:
            - { name: config, mountPath: /etc/web }
      volumes:
        - name: config
          configMap:
            name: web
