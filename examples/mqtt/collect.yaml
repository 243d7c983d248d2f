# Writes the readings that have come since the last run, and ends. The first run only subscribes.
pipeline: { name: collect-readings }
source:
  mqtt: { url: "${MQTT_URL}", topics: [house/+/temperature], client_id: collector, until_idle: 500ms }
format: { json: {} }
steps:
  - set: { topic: string(meta.key) }
sink:
  file: { path: readings.jsonl }
