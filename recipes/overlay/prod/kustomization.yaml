resources:
  - ../base
namespace: shop
namePrefix: prod-
images:
  - name: example.com/web
    newTag: 1.5.0
