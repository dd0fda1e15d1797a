global:
  team: shop
greeting: Hello from {{ .Release.Name }}
sessions:
  enabled: false
  size: 1000000
