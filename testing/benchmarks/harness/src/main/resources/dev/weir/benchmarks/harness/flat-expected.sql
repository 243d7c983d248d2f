-- The rows that the first {messages} page views must produce.
SELECT
    number AS view_id,
    number * 7919 % 1000003 AS user_id,
    concat('https://shop.example/catalog/products/', number * 31 % 50021) AS url,
    if(number % 4 = 0, NULL, concat('https://search.example/results?page=', number % 97)) AS referrer,
    concat('Mozilla/5.0 (X11; Linux x86_64) AppleWebKit/537.36 (KHTML, like Gecko) Browser/', 100 + number % 41, '.0.0.0') AS user_agent,
    ['BR', 'DE', 'FR', 'IN', 'JP', 'NG', 'US'][number % 7 + 1] AS country,
    toUInt16(if(number % 50 = 0, 404, 200)) AS status,
    number * 13 % 3000 / 1000 AS load_seconds,
    fromUnixTimestamp64Milli(toInt64(1772000000000 + number)) AS viewed_at
FROM numbers({messages:UInt64})
