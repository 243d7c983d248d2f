# Loads a shop's orders into SQLite. Four rows are bad: they are kept, with the reason for each.
#   ./weir run examples/quickstart/pipeline.yaml
pipeline: { name: quickstart }

source:
  file: { path: orders.csv }          # paths start at this file's folder

format:
  csv:                                # other columns stay text, so a postcode keeps its leading zero
    types: { order_id: int, placed_on: date, quantity: int, unit_price: decimal }

steps:
  - name: positive-quantity
    required: [quantity, unit_price]
    check: quantity > 0               # false is an error record
  - name: not-cancelled
    filter: status != 'cancelled'     # false is an intended drop
  - name: add-total
    set:
      country: country.upperAscii()
      total: quantity * unit_price    # exact: no binary fractions

sink:
  jdbc:
    url: jdbc:sqlite:orders.db
    table: orders
    create_table: true
    key: [order_id]                   # an order that is loaded again replaces its row
