# Owned by the web team.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: web

spec:
  replicas: 2   # one for each zone
  selector:
    matchLabels: { app: web }

  template:
    metadata:
      labels: { app: web }
      annotations:
        vault.hashicorp.com/agent-inject-template-db: |
          {{- with secret "kv/data/teams/web/services/storefront/production/database-administrator" -}}
          export PASSWORD="{{ .Data.data.password }}" 
          {{- end }}
    spec:
      containers:
        - name: app
          image: "example.com/web:1.4.0"   # set by CI
          command: [sh, -c]
          args:
            - |
              echo "starting 🚀"
              printf "a	b\n"
              exec /web
