pipeline:
  name: nested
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
  - filter: status != 'test'
  - select:
      event_id: event_id
      order_id: order_id
      status: status
      placed_at: placed_at
      paid_at: paid_at
      customer_id: customer.id
      customer_name: customer.name
      email: customer.email.lowerAscii()
      tier: "has(customer.loyalty) ? customer.loyalty.tier : 'none'"
      city: shipping.address.city
      country: shipping.address.country
      total: total
      discount: discount
      net: "discount == null ? total : total - discount"
      gift: gift
      item_count: size(items)
      skus: items.map(item, item.sku)
      quantities: items.map(item, item.quantity)
      tags: tags
      note: note
sink:
  clickhouse:
    url: ${CLICKHOUSE_URL}
    table: ${CLICKHOUSE_TABLE}
