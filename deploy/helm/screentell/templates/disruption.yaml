{{- range list "gateway" "screens-worker" "recordings-worker" }}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {{- include "screentell.metadata" (list $ .) | nindent 2 }}
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels: {{- include "screentell.labels" (list $ .) | nindent 6 }}
{{- end }}
