# promtool test rules deploy/monitoring/alerts_test.yml
rule_files: [alerts.yml]
tests:
  - name: recordings that wait with no worker are stranded, but a pool that is scaled to zero is not
    interval: 1m
    input_series:
      - { series: 'screentell_workers{kind="recordings"}', values: 0x40 }
      - { series: 'screentell_queue_depth{lane="recordings", state="waiting"}', values: 0x19 2x20 }
    alert_rule_test:
      - { alertname: ScreentellRecordingsStranded, eval_time: 19m, exp_alerts: [] }
      - alertname: ScreentellRecordingsStranded
        eval_time: 35m
        exp_alerts:
          - exp_labels: { severity: warning }
            exp_annotations: { summary: "Recordings are waiting, and no recordings worker is ready." }
  - name: bad input pages nobody, and timeouts do
    interval: 1m
    input_series:
      - { series: 'screentell_requests_total{outcome="invalid_image"}', values: 0+90x40 }
      - { series: 'screentell_requests_total{outcome="deadline_exceeded"}', values: 0x19 0+10x20 }
    alert_rule_test:
      - { alertname: ScreentellErrors, eval_time: 19m, exp_alerts: [] }
      - alertname: ScreentellErrors
        eval_time: 35m
        exp_alerts:
          - exp_labels: { severity: critical }
            exp_annotations:
              summary: 10% of calls fail through no fault of the caller.
              description: Break screentell_requests_total down by outcome. A full disk or Redis shows as unavailable.
