pipeline: { name: avro-clickhouse, threads: 1 }
source:
  kafka: { brokers: "${BROKER}", topics: [orders], group: training, until: end }
format:
  avro: { registry: "${ENDPOINT}" }
steps:
  - explode: { field: items, as: item }
  - filter: item.quantity > 0 && (customer != 'test' || item.price >= 0.5)
  - select:
      id: id
      placed_at: fromUnixMillis(placed_ms)
      customer: customer.upperAscii()
      country: "country == null ? '' : country"
      tags: tags
      quantity: item.quantity
      price: item.price
      total: item.quantity * 100 / (id + 1)
      gift: item.gift
sink:
  clickhouse: { url: "${ENDPOINT}", table: orders, batch: { linger: 1s } }
