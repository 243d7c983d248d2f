-- The flagship inside ClickHouse. A block of 3,400 messages gives about 250,000 rows.
CREATE TABLE engine.messages (
    batch_id Int64,
    sensor String,
    region Nullable(String),
    batch_ts_ms Int64,
    send_ts_us Int64,
    events Array(Tuple(seq Int32, name String, unit String, value Int64, quality Nullable(Float64), tags Array(String)))
) ENGINE = Kafka
SETTINGS
    kafka_broker_list = '{brokers}',
    kafka_topic_list = '{topic}',
    kafka_group_name = '{group}',
    kafka_format = 'AvroConfluent',
    format_avro_schema_registry_url = '{registry}',
    kafka_num_consumers = 1,
    kafka_max_block_size = 3400,
    kafka_flush_interval_ms = 1000;

CREATE MATERIALIZED VIEW engine.transform TO {table} AS
SELECT
    batch_id,
    event.seq AS event_seq,
    sensor,
    ifNull(region, '') AS region,
    upper(event.name) AS name_upper,
    event.unit AS unit,
    event.value AS value,
    intDiv(event.value * 1000, event.seq + 1) AS value_scaled,
    event.quality AS quality,
    event.tags AS tags,
    fromUnixTimestamp64Milli(batch_ts_ms) AS batch_ts,
    fromUnixTimestamp64Micro(send_ts_us) AS send_ts
FROM engine.messages
ARRAY JOIN events AS event
WHERE event.unit != 'drop' AND (event.quality IS NULL OR event.quality >= 0.2)
