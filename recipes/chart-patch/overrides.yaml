apiVersion: apps/v1
kind: Deployment
metadata:
  name: shop-web
spec:
  template:
    spec:
      priorityClassName: storefront
      containers:
        - name: web
          securityContext:
            readOnlyRootFilesystem: true
        - name: log-shipper
          image: example.com/log-shipper:2.4
