apiVersion: v2
name: umbrella
version: 1.2.3
dependencies:
  - { name: shared, version: 1.x }
  - { name: cache, version: 2.x, import-values: [ports] }
  - { name: cache, version: 2.x, alias: sessions, condition: sessions.enabled }
