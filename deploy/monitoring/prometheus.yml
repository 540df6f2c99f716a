# For the monitoring profile of docker-compose.yml. DNS finds every replica of a service.
global:
  scrape_interval: 10s
rule_files: [alerts.yml]
scrape_configs:
  - job_name: gateway
    dns_sd_configs:
      - { names: [gateway], type: A, port: 8000 }
  - job_name: workers
    dns_sd_configs:
      - names: [screens-worker, recordings-worker, screens-worker-gpu, recordings-worker-gpu]
        type: A
        port: 9100
