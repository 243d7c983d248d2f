# Sends each row to an existing topic, keyed by customer and tagged with its status.
pipeline: { name: publish-orders }
source:
  file: { path: orders.csv }
format:
  csv: { types: { id: int, amount: decimal } }
sink:
  rocketmq: { name_servers: "${NAME_SERVERS}", topic: shop-orders, key: customer, tag: status }
