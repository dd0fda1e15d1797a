replicas: 3
currency: EUR
image:
  tag: "2.4.1"
