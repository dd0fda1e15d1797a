apiVersion: apps/v1
kind: DaemonSet
metadata:
  name: collector
spec:
  template:
    spec:
      containers:
        - name: collector
          env:
            - name: DEBUG
              $patch: delete
          resources:
            limits:
              memory: 512Mi
