CREATE TABLE orders (
    event_id UUID,
    order_id UInt64,
    status LowCardinality(String),
    placed_at DateTime64(3),
    paid_at Nullable(DateTime64(3)),
    customer_id UInt32,
    customer_name String,
    email String,
    tier LowCardinality(String),
    city LowCardinality(String),
    country LowCardinality(String),
    total Decimal(12, 2),
    discount Nullable(Decimal(12, 2)),
    net Decimal(12, 2),
    gift Bool,
    item_count UInt8,
    skus Array(String),
    quantities Array(UInt16),
    tags Array(LowCardinality(String)),
    note Nullable(String)
) ENGINE = MergeTree
ORDER BY (placed_at, order_id)
SETTINGS non_replicated_deduplication_window = 1000
