# Posts a file's orders to a webhook, as JSON arrays of up to 100.
#   WEBHOOK_URL=https://... WEBHOOK_TOKEN=... ./weir run examples/webhook/pipeline.yaml
pipeline: { name: webhook }

source:
  file: { path: orders.csv }

format:
  csv: { types: { order_id: int, total: decimal } }

sink:
  http:
    url: ${WEBHOOK_URL}
    token: ${WEBHOOK_TOKEN}
    format: { json: { array: true } }
    batch: { max_rows: 100 }
