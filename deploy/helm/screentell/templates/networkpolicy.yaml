{{- if .Values.networkPolicy.enabled }}
{{- $monitoring := dict "namespaceSelector" (dict "matchLabels" (dict "kubernetes.io/metadata.name" .Values.networkPolicy.monitoringNamespace)) }}
{{- $workers := list "screens-worker" "recordings-worker" }}
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {{- include "screentell.metadata" (list $ "gateway") | nindent 2 }}
spec:
  podSelector:
    matchLabels: {{- include "screentell.labels" (list $ "gateway") | nindent 6 }}
  ingress:
    - from: {{ toJson .Values.networkPolicy.callers }}
      ports: [{ port: 8000 }, { port: 50051 }]
    - from: [{{ toJson $monitoring }}]
      ports: [{ port: 8000 }]
{{- range $workers }}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {{- include "screentell.metadata" (list $ .) | nindent 2 }}
spec:
  podSelector:
    matchLabels: {{- include "screentell.labels" (list $ .) | nindent 6 }}
  ingress:
    - from: [{{ toJson $monitoring }}]
      ports: [{ port: 9100 }]
{{- end }}
{{- if not .Values.redis.address }}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {{- include "screentell.metadata" (list $ "redis") | nindent 2 }}
spec:
  podSelector:
    matchLabels: {{- include "screentell.labels" (list $ "redis") | nindent 6 }}
  ingress:
    - ports: [{ port: 6379 }]
      from:
        {{- range append $workers "gateway" }}
        - podSelector:
            matchLabels: {{- include "screentell.labels" (list $ .) | nindent 14 }}
        {{- end }}
        {{- if .Values.keda.enabled }}
        - namespaceSelector:
            matchLabels: { kubernetes.io/metadata.name: {{ .Values.keda.namespace }} }
        {{- end }}
{{- end }}
{{- end }}
