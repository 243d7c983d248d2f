# Publishes each row to its device's topic.
pipeline: { name: publish-readings }
source:
  file: { path: readings.csv }
format:
  csv: { types: { celsius: decimal } }
sink:
  mqtt: { url: "${MQTT_URL}", topic: "house/{device}/temperature" }
