sessions:
  enabled: true
cache:
  size: null
global:
  team: payments
