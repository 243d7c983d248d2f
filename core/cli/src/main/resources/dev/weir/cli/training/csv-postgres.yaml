pipeline: { name: csv-postgres }
source:
  file: { path: orders.csv }
format:
  csv: { types: { id: int, day: date, price: float } }
sink:
  jdbc: { url: "jdbc:postgresql://127.0.0.1:${PORT}/shop", table: orders }
