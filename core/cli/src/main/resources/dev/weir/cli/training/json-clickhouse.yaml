pipeline: { name: json-clickhouse, threads: 1 }
source:
  kafka: { brokers: "${BROKER}", topics: [orders], group: training, until: end }
format:
  json: {}
steps:
  - filter: customer != 'test'
  - set:
      placed_at: paid.at
      country: "has(paid.at) && country != null ? country.lowerAscii() : ''"
      tags: tags.map(tag, tag + '!')
      quantity: size(items)
      price: null
      total: paid.total - 1
      gift: false
  - drop: [placed_ms, items, paid]
sink:
  clickhouse: { url: "${ENDPOINT}", table: orders }
