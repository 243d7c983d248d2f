# Keeps two MongoDB collections equal to two PostgreSQL tables, until it is stopped.
pipeline: { name: mirror }
source:
  postgres:
    url: jdbc:postgresql://localhost:5432/shop
    user: postgres
    password: ${PGPASSWORD}
    tables: [customers, orders]
    parse_json: true                  # jsonb becomes nested documents
sink:
  mongodb:
    url: mongodb://127.0.0.1:27017
    database: mirror
    timestamps: millis                # a BSON date has no microseconds
