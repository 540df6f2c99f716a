# No image is published. Build the Dockerfile's cpu and gpu targets, and push them where the cluster can pull.
image:
  repository: screentell
  tag: cpu
  gpuTag: gpu
  pullSecrets: []

auth:
  # Left empty, one key is generated at install and kept across upgrades.
  apiKeys: []
  # A Secret of your own with the entries api-keys (comma-separated) and redis-password.
  # The second may be left out if your own Redis has no password.
  # Use one with tools that only render templates, as they would generate new values on each run.
  existingSecret: ""
  # Run without keys, because a proxy authenticates every caller. Needs networkPolicy.callers.
  behindProxy: false
  # A kubernetes.io/tls Secret, for TLS on both protocols.
  tlsSecret: ""

# Any setting of docs/settings.md by its lower-case name, such as `job_ttl_s: 3600`.
settings:
  drain_timeout_s: 30
# More sources of variables, such as a Secret with AWS_ACCESS_KEY_ID or SCREENTELL_CAPTIONER_API_KEY.
envFrom: []
# An existing account, for workload identity on the bucket.
serviceAccountName: ""

storage:
  # s3://BUCKET/PREFIX. Left empty, gateways and recordings workers share one volume.
  url: ""
  size: 50Gi
  storageClassName: ""
  accessMode: ReadWriteMany

redis:
  # HOST:PORT of your own Redis 7+ or Valkey. Left empty, the chart runs one.
  address: ""
  tls: false
  # For your own Redis: an ACL user, and the database's number.
  username: ""
  database: 0
  # Left empty, one is generated for the chart's Redis, and none is sent to your own.
  password: ""
  image: valkey/valkey:9-alpine
  # Keep this at twice max_queued_bytes, and under the memory limit.
  maxmemory: 1gb
  resources:
    requests: { cpu: 250m, memory: 256Mi }
    limits: { memory: 1536Mi }

gateway:
  replicas: 2
  resources:
    requests: { cpu: 500m, memory: 256Mi }
    limits: { memory: 2Gi }

workers:
  screens:
    # cpu, cuda or tensorrt. The last two take the GPU image and one nvidia.com/gpu.
    # For tensorrt, build that image with --build-arg DEVICE=tensorrt.
    device: cpu
    # `nvidia` where NVIDIA's container runtime is not the default one, as on k3s.
    runtimeClassName: ""
    # Beside a GPU it runs a process for each, up to 4, and each process takes about 2.3 GB.
    threads: 2
    replicas: 2
    # With KEDA, `replicas` is the least, and each stream asks for one worker per this many jobs.
    maxReplicas: 10
    jobsPerWorker: { screens: 16, ocr: 4 }
    # Laid over the defaults for the device. CUDA's libraries take host memory too.
    resources: {}
    defaultResources:
      cpu: { requests: { cpu: "2", memory: 768Mi }, limits: { memory: 2Gi } }
      gpu: { requests: { cpu: "2", memory: 2Gi }, limits: { memory: 8Gi } }
    nodeSelector: {}
    tolerations: []
  recordings:
    device: cpu
    runtimeClassName: ""
    threads: 2
    replicas: 1
    maxReplicas: 10
    jobsPerWorker: { recordings: 3 }
    resources: {}
    defaultResources:
      cpu: { requests: { cpu: "2", memory: 1536Mi }, limits: { memory: 4Gi } }
      gpu: { requests: { cpu: "2", memory: 3Gi }, limits: { memory: 10Gi } }
    nodeSelector: {}
    tolerations: []

keda:
  enabled: false
  # Where the operator runs. It reads the streams' lengths from there.
  namespace: keda

networkPolicy:
  enabled: true
  # Peers that may call the gateway. Left empty, any may.
  callers: []
  monitoringNamespace: monitoring

# A PodMonitor for the Prometheus operator. The pods carry prometheus.io annotations either way.
podMonitor:
  enabled: false
  labels: {}
