pipeline: { name: load }
source:
  file: { path: "${CSV_FILE}" }
format:
  csv: { types: { id: int, customer_id: int, placed_on: date, quantity: int, price: float } }
sink:
  jdbc: { url: "${JDBC_URL}", table: orders }
