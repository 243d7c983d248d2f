pipeline:
  name: json
  threads: ${WORKERS:-1}
source:
  kafka:
    brokers: ${KAFKA_BROKERS}
    topics: ["${KAFKA_TOPIC}"]
    group: ${KAFKA_GROUP}
    until: end
format:
  json: {}
steps:
  - set: { viewed_at: fromUnixMillis(viewed_at_ms) }
  - drop: viewed_at_ms
sink:
  clickhouse:
    url: ${CLICKHOUSE_URL}
    table: ${CLICKHOUSE_TABLE}
