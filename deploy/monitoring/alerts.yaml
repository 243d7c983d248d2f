# Prometheus rules for Weir. They expect its scrape job to be named weir.
groups:
  - name: weir
    rules:
      # What a filter drops is intended, and does not count.
      - record: pipeline_stage:etl_records_dropped:rate5m
        expr: >-
          sum by (pipeline, stage) (
            rate(etl_deser_records_dropped_total{reason=~"skip_policy|sent_to_error"}[5m])
            or rate(etl_operator_records_dropped_total{reason=~"skip_policy|sent_to_error"}[5m])
            or rate(etl_sink_records_dropped_total{reason=~"skip_policy|sent_to_error"}[5m]))

      - record: pipeline_stage:etl_records_handled:rate5m
        expr: >-
          sum by (pipeline, stage) (
            rate(etl_deser_records_total[5m])
            or rate(etl_deser_records_dropped_total[5m])
            or rate(etl_operator_records_total[5m])
            or rate(etl_operator_records_dropped_total[5m])
            or rate(etl_sink_records_total[5m])
            or rate(etl_sink_records_dropped_total[5m]))

      - alert: WeirDropRateHigh
        expr: pipeline_stage:etl_records_dropped:rate5m / pipeline_stage:etl_records_handled:rate5m > 0.01
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: "{{ $labels.pipeline }} drops {{ $value | humanizePercentage }} of the records at {{ $labels.stage }}"
          description: Find the cause among the console's error records, fix it, and replay them.

      - alert: WeirWatermarkOld
        expr: etl_checkpoint_watermark_age_seconds > 120
        for: 5m
        labels: { severity: critical }
        annotations:
          summary: "{{ $labels.pipeline }} has held records for {{ $value | humanizeDuration }} without a commit"
          description: A sink or the error destination is down or too slow.

      - alert: WeirReplicaUnhealthy
        expr: etl_sink_replica_healthy == 0
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: "{{ $labels.pipeline }} cannot write to {{ $labels.replica }}"
          description: Its breaker is open. Writes go to the shard's other replicas, if it has any.

      - alert: WeirShardDown
        expr: max without (replica) (etl_sink_replica_healthy) == 0
        for: 2m
        labels: { severity: critical }
        annotations:
          summary: "{{ $labels.pipeline }} has no healthy replica in shard {{ $labels.shard }} of {{ $labels.stage }}"
          description: The pipeline waits, and goes on by itself once a replica answers.

      - alert: WeirPipelineFailed
        expr: etl_pipeline_status{status=~"failed|degraded"} == 1
        labels: { severity: critical }
        annotations:
          summary: "{{ $labels.pipeline }} has ended as {{ $labels.status }}"
          description: It does not restart by itself. The console has the cause, and what to do.

      # One series for these statuses, so that a change among them does not restart the wait.
      - alert: WeirPipelineNotRunning
        expr: sum without (status) (etl_pipeline_status{status=~"starting|recovering|draining"}) == 1
        for: 5m
        labels: { severity: critical }
        annotations:
          summary: "{{ $labels.pipeline }} has not been running for 5 minutes"
          description: The console has the cause, and the time of the next attempt.

      - alert: WeirPipelineStopped
        expr: etl_pipeline_status{status="stopped"} == 1
        for: 1h
        labels: { severity: warning }
        annotations:
          summary: "{{ $labels.pipeline }} has been stopped for an hour"
          description: Start it, or remove its file.

      - alert: WeirFileInvalid
        expr: etl_server_invalid_files > 0
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: "{{ $labels.instance }} has pipeline files that are not in use"
          description: The console's overview has their problems.

      # A process of `weir run` that fails takes its series with it.
      - alert: WeirDown
        expr: up{job="weir"} == 0
        for: 2m
        labels: { severity: critical }
        annotations:
          summary: "{{ $labels.instance }} does not answer"
          description: Its log and its exit code say why it ended.
