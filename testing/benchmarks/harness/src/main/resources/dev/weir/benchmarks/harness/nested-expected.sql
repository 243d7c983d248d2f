-- The rows that the first {messages} order events must produce.
WITH
    number * 1103515245 % 2147483647 AS hash,
    toInt64(1772000000000 + number * 125) AS placed_ms,
    range(intDiv(hash, 3) % 4 + 1) AS items
SELECT
    toUUID(concat(leftPad(hex(hash), 8, '0'), '-0000-4000-8000-', leftPad(hex(number), 12, '0'))) AS event_id,
    5000000000 + number AS order_id,
    ['placed', 'paid', 'shipped', 'returned'][intDiv(hash, 11) % 4 + 1] AS status,
    fromUnixTimestamp64Milli(placed_ms) AS placed_at,
    if(number % 5 = 0, NULL, fromUnixTimestamp64Milli((intDiv(placed_ms, 1000) + hash % 600) * 1000)) AS paid_at,
    toUInt32(hash % 1000003) AS customer_id,
    ['Ann Lee', 'Zoë Müller', 'Raj Patel', '山田 太郎', 'Tom O\'Neil', 'Ada Obi', 'Eva Berg'][customer_id % 7 + 1] AS customer_name,
    concat('customer.', customer_id, '@mail.example') AS email,
    multiIf(number % 11 >= 4, 'none', customer_id % 5 = 0, 'gold', 'silver') AS tier,
    ['São Paulo', 'Berlin', 'Paris', 'Mumbai', '東京', 'Lagos', 'Boston', 'Leeds'][intDiv(hash, 13) % 8 + 1] AS city,
    ['BR', 'DE', 'FR', 'IN', 'JP', 'NG', 'US', 'GB'][intDiv(hash, 13) % 8 + 1] AS country,
    toDecimal64(1000 + hash % 90000, 2) / 100 AS total,
    if(number % 3 = 2, toDecimal64(hash % 1000, 2) / 100, NULL) AS discount,
    total - ifNull(discount, 0) AS net,
    toBool(number % 17 = 0) AS gift,
    toUInt8(length(items)) AS item_count,
    arrayMap(i -> concat('SKU-', (hash + i) * 1103515245 % 2147483647 % 50021), items) AS skus,
    arrayMap(i -> toUInt16(1 + (hash + i) % 5), items) AS quantities,
    arrayMap(i -> concat('tag-', (hash + i) % 23), range(intDiv(hash, 5) % 4)) AS tags,
    if(number % 7 < 2, ['Leave it at the door', 'Ring "twice",\nthen wait', 'Merci d’avance 🎁'][hash % 3 + 1], NULL) AS note
FROM numbers({messages:UInt64})
WHERE number % 19 != 0
