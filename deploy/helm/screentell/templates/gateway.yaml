{{- $gateway := list $ "gateway" }}
{{- $scheme := ternary "HTTP" "HTTPS" (empty .Values.auth.tlsSecret) }}
{{- if and .Values.auth.behindProxy .Values.networkPolicy.enabled (not .Values.networkPolicy.callers) }}
{{- fail "auth.behindProxy needs networkPolicy.callers to name the proxy, or any pod could go round it." }}
{{- end }}
apiVersion: apps/v1
kind: Deployment
metadata: {{- include "screentell.metadata" $gateway | nindent 2 }}
spec:
  replicas: {{ .Values.gateway.replicas }}
  selector:
    matchLabels: {{- include "screentell.labels" $gateway | nindent 6 }}
  template:
    metadata:
      labels: {{- include "screentell.labels" $gateway | nindent 8 }}
      annotations:
        {{- include "screentell.checksum" . | nindent 8 }}
        prometheus.io/scrape: "true"
        prometheus.io/port: "8000"
        prometheus.io/scheme: {{ lower $scheme }}
    spec:
      {{- include "screentell.pod" $gateway | nindent 6 }}
      containers:
        - name: gateway
          image: {{ .Values.image.repository }}:{{ .Values.image.tag }}
          args: [gateway]
          envFrom: {{ toJson .Values.envFrom }}
          env:
            {{- include "screentell.env" . | nindent 12 }}
            {{- if .Values.auth.behindProxy }}
            - { name: SCREENTELL_BEHIND_AUTH_PROXY, value: "true" }
            {{- else }}
            - name: SCREENTELL_API_KEYS
              valueFrom:
                secretKeyRef: { name: {{ include "screentell.secret" . }}, key: api-keys }
            {{- end }}
            {{- if .Values.auth.tlsSecret }}
            - { name: SCREENTELL_TLS_CERT_FILE, value: /tls/tls.crt }
            - { name: SCREENTELL_TLS_KEY_FILE, value: /tls/tls.key }
            {{- end }}
          ports:
            - { name: http, containerPort: 8000 }
            - { name: grpc, containerPort: 50051 }
          startupProbe:
            httpGet: { path: /healthz, port: http, scheme: {{ $scheme }} }
            periodSeconds: 1
            failureThreshold: 60
          livenessProbe:
            httpGet: { path: /healthz, port: http, scheme: {{ $scheme }} }
            timeoutSeconds: 5
          # A gateway stays in service without workers: it still takes recordings and gives out results.
          readinessProbe:
            httpGet: { path: "/readyz?workers=false", port: http, scheme: {{ $scheme }} }
            periodSeconds: 5
            timeoutSeconds: 3
          # Time for load balancers to drop this pod before it stops listening.
          lifecycle:
            preStop: { sleep: { seconds: 5 } }
          resources: {{ toJson .Values.gateway.resources }}
          securityContext: {{- include "screentell.containerSecurity" . | nindent 12 }}
          volumeMounts:
            - { name: tmp, mountPath: /tmp }
            {{- if not .Values.storage.url }}
            - { name: store, mountPath: /data }
            {{- end }}
            {{- if .Values.auth.tlsSecret }}
            - { name: tls, mountPath: /tls, readOnly: true }
            {{- end }}
      volumes:
        - { name: tmp, emptyDir: {} }
        {{- if not .Values.storage.url }}
        - { name: store, persistentVolumeClaim: { claimName: {{ include "screentell.name" . }}-store } }
        {{- end }}
        {{- with .Values.auth.tlsSecret }}
        - { name: tls, secret: { secretName: {{ . }} } }
        {{- end }}
---
apiVersion: v1
kind: Service
metadata:
  name: {{ include "screentell.name" . }}
  labels: {{- include "screentell.labels" $gateway | nindent 4 }}
spec:
  selector: {{- include "screentell.labels" $gateway | nindent 4 }}
  ports:
    - { name: http, port: 8000, targetPort: http }
    - { name: grpc, port: 50051, targetPort: grpc, appProtocol: {{ ternary "kubernetes.io/h2c" "https" (eq $scheme "HTTP") }} }
---
# A cluster IP would pin each gRPC channel to one pod. This name resolves to all of them, for round_robin clients.
apiVersion: v1
kind: Service
metadata: {{- include "screentell.metadata" (list $ "grpc") | nindent 2 }}
spec:
  clusterIP: None
  selector: {{- include "screentell.labels" $gateway | nindent 4 }}
  ports:
    - { name: grpc, port: 50051, targetPort: grpc }
