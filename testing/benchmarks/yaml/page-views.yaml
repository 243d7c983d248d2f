pipeline:
  name: page-views
  threads: ${WORKERS:-1}
source:
  kafka:
    brokers: ${KAFKA_BROKERS}
    topics: ["${KAFKA_TOPIC}"]
    group: ${KAFKA_GROUP}
    until: end
format:
  avro: { registry: "${REGISTRY_URL}" }
steps:
  - set: { viewed_at: fromUnixMillis(viewed_at_ms) }
  - drop: viewed_at_ms
sink:
  clickhouse:
    url: ${CLICKHOUSE_URL}
    table: ${CLICKHOUSE_TABLE}
