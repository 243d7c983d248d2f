# promtool test rules deploy/monitoring/alerts.test.yaml
rule_files: [alerts.yaml]
tests:
  - name: errors and skips are drops, and what a filter takes is not
    interval: 1m
    input_series:
      - { series: 'etl_operator_records_total{pipeline="a",stage="check"}', values: 0+95x20 }
      - { series: 'etl_operator_records_dropped_total{pipeline="a",stage="check",reason="sent_to_error"}', values: 0+5x20 }
      - { series: 'etl_operator_records_total{pipeline="a",stage="filter"}', values: 0+5x20 }
      - { series: 'etl_operator_records_dropped_total{pipeline="a",stage="filter",reason="filtered"}', values: 0+900x20 }
      - { series: 'etl_operator_records_dropped_total{pipeline="a",stage="filter",reason="skip_policy"}', values: 0+1x20 }
      - { series: 'etl_sink_records_total{pipeline="b",stage="sink"}', values: 0+0x20 }
      - { series: 'etl_sink_records_dropped_total{pipeline="b",stage="sink",reason="skip_policy"}', values: 0+5x20 }
    promql_expr_test:
      - expr: &firing count by (alertname, pipeline, stage) (ALERTS{alertstate="firing"})
        eval_time: 20m
        exp_samples:
          - { labels: '{alertname="WeirDropRateHigh",pipeline="a",stage="check"}', value: 1 }
          - { labels: '{alertname="WeirDropRateHigh",pipeline="b",stage="sink"}', value: 1 }

  - name: a replica is a warning, and a whole shard is an outage
    interval: 1m
    input_series:
      - { series: 'etl_sink_replica_healthy{pipeline="a",shard="0",replica="x"}', values: 0+0x10 }
      - { series: 'etl_sink_replica_healthy{pipeline="a",shard="0",replica="y"}', values: 1+0x10 }
      - { series: 'etl_checkpoint_watermark_age_seconds{pipeline="a"}', values: 5+0x10 }
      - { series: 'etl_sink_replica_healthy{pipeline="b",shard="0",replica="z"}', values: 0+0x10 }
      - { series: 'etl_checkpoint_watermark_age_seconds{pipeline="b"}', values: 0+60x10 }
    promql_expr_test:
      - { expr: *firing, eval_time: 1m, exp_samples: [] }
      - expr: *firing
        eval_time: 10m
        exp_samples:
          - { labels: '{alertname="WeirReplicaUnhealthy",pipeline="a"}', value: 1 }
          - { labels: '{alertname="WeirReplicaUnhealthy",pipeline="b"}', value: 1 }
          - { labels: '{alertname="WeirShardDown",pipeline="b"}', value: 1 }
          - { labels: '{alertname="WeirWatermarkOld",pipeline="b"}', value: 1 }

  - name: each way of not running has its alert, but for finishing
    interval: 1m
    input_series:
      - { series: 'etl_pipeline_status{pipeline="a",status="starting"}', values: 1+0x2 0+0x60 }
      - { series: 'etl_pipeline_status{pipeline="a",status="recovering"}', values: 0+0x2 1+0x3 0+0x56 }
      - { series: 'etl_pipeline_status{pipeline="b",status="failed"}', values: 1+0x6 0+0x56 }
      - { series: 'etl_pipeline_status{pipeline="c",status="finished"}', values: 1+0x60 }
      - { series: 'etl_pipeline_status{pipeline="d",status="stopped"}', values: 1+0x60 }
      - { series: etl_server_invalid_files, values: 1+0x60 }
      - { series: 'up{job="weir"}', values: 1+0x50 0+0x10 }
    promql_expr_test:
      - expr: *firing
        eval_time: 6m
        exp_samples:
          - { labels: '{alertname="WeirPipelineNotRunning",pipeline="a"}', value: 1 }
          - { labels: '{alertname="WeirPipelineFailed",pipeline="b"}', value: 1 }
      - expr: *firing
        eval_time: 1h
        exp_samples:
          - { labels: '{alertname="WeirPipelineStopped",pipeline="d"}', value: 1 }
          - { labels: '{alertname="WeirFileInvalid"}', value: 1 }
          - { labels: '{alertname="WeirDown"}', value: 1 }
