# weir preview pipeline.yaml    shows the records after each step, and writes nothing
# weir run pipeline.yaml        loads them
pipeline: { name: starter }

source:
  file: { path: input.csv }     # a file, a folder or a glob, from this file's folder

format:
  csv:                          # or json, avro, text
    types: { id: int, quantity: int, price: decimal }

steps:                          # also select, rename, drop, cast, explode, dedupe
  - check: price >= 0           # false is an error record, which is kept
  - filter: quantity > 0        # false is an intended drop
  - set: { total: quantity * price }

sink:                           # or file, stdout, kafka, clickhouse
  jdbc: { url: "jdbc:sqlite:output.db", table: items, create_table: true, key: [id] }
