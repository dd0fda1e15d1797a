routers: |-
  - name: gateway
    location: https://example.com/gateway-plugin
