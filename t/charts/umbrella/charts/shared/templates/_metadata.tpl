{{- define "shared.metadata" -}}
name: {{ .Release.Name }}-{{ .Chart.Name }}
labels:
  team: {{ .Values.global.team }}
{{- end }}
