apiVersion: v1
kind: ConfigMap
metadata: {{- include "shared.metadata" . | nindent 2 }}
data:
  size: "{{ .Values.size }}"
