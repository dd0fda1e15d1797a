replicas: 1
image: example.com/web
