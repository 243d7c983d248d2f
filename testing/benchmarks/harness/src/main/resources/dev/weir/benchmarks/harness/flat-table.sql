CREATE TABLE page_views (
    view_id UInt64,
    user_id UInt64,
    url String,
    referrer Nullable(String),
    user_agent LowCardinality(String),
    country LowCardinality(String),
    status UInt16,
    load_seconds Float64,
    viewed_at DateTime64(3)
) ENGINE = MergeTree
ORDER BY (viewed_at, view_id)
SETTINGS non_replicated_deduplication_window = 1000
