# Writes the paid orders that have come since the last run, and ends.
pipeline: { name: collect-orders }
source:
  rocketmq: { name_servers: "${NAME_SERVERS}", topics: [shop-orders], group: collector, tags: [paid], until: end }
format: { json: {} }
sink:
  file: { path: paid.jsonl }
