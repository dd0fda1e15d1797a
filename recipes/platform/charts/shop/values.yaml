replicas: 1
currency: USD
image:
  repository: example.com/shop
  tag: latest
