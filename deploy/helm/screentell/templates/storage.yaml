{{- if not .Values.storage.url }}
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {{- include "screentell.metadata" (list $ "store") | nindent 2 }}
spec:
  accessModes: [{{ .Values.storage.accessMode }}]
  {{- with .Values.storage.storageClassName }}
  storageClassName: {{ . }}
  {{- end }}
  resources:
    requests: { storage: {{ .Values.storage.size }} }
{{- end }}
