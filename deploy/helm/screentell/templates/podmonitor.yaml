{{- if .Values.podMonitor.enabled }}
apiVersion: monitoring.coreos.com/v1
kind: PodMonitor
metadata:
  name: {{ include "screentell.name" . }}
  labels: {{ toJson .Values.podMonitor.labels }}
spec:
  selector:
    matchLabels: { app.kubernetes.io/name: screentell, app.kubernetes.io/instance: {{ quote .Release.Name }} }
  podMetricsEndpoints:
    - port: http
      relabelings:
        - { sourceLabels: [__meta_kubernetes_pod_annotation_prometheus_io_scheme], regex: (https), targetLabel: __scheme__ }
      {{- if .Values.auth.tlsSecret }}
      # Pods are scraped by address, which no certificate names.
      tlsConfig: { insecureSkipVerify: true }
      {{- end }}
{{- end }}
