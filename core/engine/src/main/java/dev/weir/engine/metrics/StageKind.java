package dev.weir.engine.metrics;

/** The kinds of stage, in the order in which a record meets them. */
public enum StageKind {
  DECODER("etl_deser", "tombstone"),
  OPERATOR("etl_operator", "filtered"),
  ROUTER("etl_sink", "unrouted"),
  SINK("etl_sink", "unrouted"),
  ERROR_DESTINATION("etl_sink", "unrouted");

  final String metricPrefix;

  /** The {@code reason} label of the records that this kind drops on purpose. */
  final String filteredReason;

  StageKind(String metricPrefix, String filteredReason) {
    this.metricPrefix = metricPrefix;
    this.filteredReason = filteredReason;
  }

  public boolean isAfterChain() {
    return this != DECODER && this != OPERATOR;
  }
}
