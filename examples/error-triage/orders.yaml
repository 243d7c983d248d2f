# Loads orders, and sends those that fail to the pipeline in triage.yaml. Start that one first.
#   LINK_SECRET=... ./weir run examples/error-triage/orders.yaml
pipeline: { name: checked-orders }

source:
  file: { path: orders.csv }

format:
  csv: { types: { order_id: int, total: decimal } }

steps:
  - { name: positive-total, check: total > 0 }

sink: { stdout: {} }

errors:
  to:
    weir: { targets: ["${TRIAGE:-127.0.0.1:7070}"], secret: "${LINK_SECRET}" }
