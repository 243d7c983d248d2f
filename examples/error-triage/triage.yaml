# Takes other pipelines' error records, and files the orders that failed one check apart from the rest.
#   LINK_SECRET=... ./weir run examples/error-triage/triage.yaml
pipeline: { name: triage }

source:
  weir: { listen: "${TRIAGE:-127.0.0.1:7070}", secret: "${LINK_SECRET}" }

steps:
  - set: { line: position.line }
  - select: [pipeline, line, stage, code, current]

sinks:
  refunds:
    when: stage == 'positive-total'
    file: { directory: refunds }
  others:
    when: stage != 'positive-total'
    file: { directory: others }
