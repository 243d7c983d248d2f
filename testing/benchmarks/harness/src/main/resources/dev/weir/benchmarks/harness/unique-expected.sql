-- The flagship's rows, with a suffix that no other event has on every text but the unit.
WITH
    concat('-', batch_id * 100 * 2654435761 % 4294967296) AS batch_suffix,
    concat('-', (batch_id * 100 + event_seq) * 2654435761 % 4294967296) AS event_suffix
SELECT
    batch_id,
    event_seq,
    concat(sensor, batch_suffix),
    if(region = '', '', concat(region, batch_suffix)),
    concat(name_upper, event_suffix),
    unit,
    value,
    value_scaled,
    quality,
    arrayMap(tag -> concat(tag, event_suffix), tags),
    batch_ts,
    send_ts
FROM (
{flagship}
)
