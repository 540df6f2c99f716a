# Every gateway reports the same queue, so its gauges are combined with max, never with sum.
groups:
  - name: screentell
    rules:
      - alert: ScreentellNoGateway
        expr: absent(screentell_redis_up)
        for: 2m
        labels: { severity: critical }
        annotations:
          summary: No gateway is being scraped.
      - alert: ScreentellRedisDown
        expr: screentell_redis_up == 0
        for: 1m
        labels: { severity: critical }
        annotations:
          summary: "{{ $labels.instance }} cannot reach Redis, and answers 503."
          description: Restart Redis. It needs no data back, as unfinished narrations are queued again from the store.
      - alert: ScreentellStoreDown
        expr: screentell_store_up == 0
        for: 5m
        labels: { severity: critical }
        annotations:
          summary: "{{ $labels.instance }} cannot sweep the recording store."
          description: The gateway's log gives the reason, and `screentell doctor` tests the store.
      - alert: ScreentellNoScreensWorker
        expr: max(screentell_workers{kind="screens"}) == 0
        for: 1m
        labels: { severity: critical }
        annotations:
          summary: No screens worker is ready, so summaries time out.
          description: A worker that exits with status 2 cannot start as it is configured, and its log says why.
      - alert: ScreentellRecordingsStranded
        expr: >-
          max(screentell_queue_depth{lane="recordings", state="waiting"}) > 0
          and max(screentell_workers{kind="recordings"}) == 0
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: Recordings are waiting, and no recordings worker is ready.
      - alert: ScreentellErrors
        expr: >-
          sum(rate(screentell_requests_total{outcome=~"internal|worker_crashed|unavailable|deadline_exceeded"}[5m]))
          / sum(rate(screentell_requests_total[5m])) > 0.02
        for: 5m
        labels: { severity: critical }
        annotations:
          summary: "{{ $value | humanizePercentage }} of calls fail through no fault of the caller."
          description: Break screentell_requests_total down by outcome. A full disk or Redis shows as unavailable.
      - alert: ScreentellOverloaded
        expr: >-
          sum(rate(screentell_requests_total{outcome="overloaded"}[5m]))
          / sum(rate(screentell_requests_total[5m])) > 0.05
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: "{{ $value | humanizePercentage }} of calls are refused as overloaded."
          description: Add workers for the lane that is deep. If none is, one key is at its share of the queue.
      - alert: ScreentellSlowSummaries
        expr: histogram_quantile(0.95, sum by (lane, le) (rate(screentell_summary_queue_seconds_bucket[5m]))) > 2
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: "Screens in the {{ $labels.lane }} lane wait {{ $value | humanizeDuration }} for a worker at p95."
      - alert: ScreentellNarrationsFailing
        expr: sum(increase(screentell_narrations_total{outcome=~"internal|worker_crashed"}[30m])) > 0
        labels: { severity: warning }
        annotations:
          summary: A recording crashed its workers, or failed unexpectedly.
          description: The workers' logs name the job. Check their memory limit first.
