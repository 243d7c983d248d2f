# Indexes a file's orders by month, each under its own id. Failed records go to an index too.
#   SEARCH_URL=http://127.0.0.1:9200 ./weir run examples/search/pipeline.yaml
pipeline: { name: search }

source:
  file: { path: orders.csv }

format:
  csv: { types: { order_id: int, placed_on: date, total: decimal } }

sink:
  elasticsearch:
    url: ${SEARCH_URL:-http://127.0.0.1:9200}
    index_from: "'sales-' + placed_on.format('yyyy.MM')"
    id: order_id

errors:
  to:
    elasticsearch:
      url: ${SEARCH_URL:-http://127.0.0.1:9200}
      index: rejected-sales
