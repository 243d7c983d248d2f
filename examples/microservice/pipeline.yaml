# Prices order lines for whoever posts them, and tells the caller which were bad.
#   API_TOKEN=secret ./weir run examples/microservice/pipeline.yaml
#   curl -H 'Authorization: Bearer secret' --data-binary @examples/microservice/lines.jsonl 127.0.0.1:8080
pipeline: { name: pricing }

source:
  http:
    listen: ${LISTEN:-127.0.0.1:8080}
    token: ${API_TOKEN}

steps:
  - name: positive-quantity
    required: [quantity, unit_price]
    check: quantity > 0
  - set: { total: quantity * unit_price }

sink: { respond: {} }                 # the reply's "records"
errors: { to: { origin: {} } }        # the reply's "errors"
