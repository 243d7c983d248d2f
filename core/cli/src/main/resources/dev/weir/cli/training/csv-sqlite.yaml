pipeline: { name: csv-sqlite }  # Comments load a class too.
source:
  file: { path: orders.csv }
format:
  csv: { types: { id: int, day: date, quantity: int, price: decimal } }
steps:
  - { name: positive, required: [quantity, price], check: quantity > 0 }
  - filter: status != 'cancelled'
  - set: { country: country.upperAscii(), total: quantity * price }
sink:
  jdbc: { url: "jdbc:sqlite:orders.db", table: orders, create_table: true, key: [id] }
