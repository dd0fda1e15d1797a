apiVersion: v1
kind: Secret
metadata: {{- include "shared.metadata" . | nindent 2 }}
stringData:
  greeting: {{ tpl .Values.greeting . }}
  address: cache:{{ .Values.cachePort }}
  password: {{ randAlphaNum 24 | quote }}
