package dev.weir.simulation;

/**
 * A row in a sink, or an error record of a stage.
 *
 * @param id of the payload, such as {@code 2/17}, and then the record's place at each level below
 *     it: {@code 2/17.0.3} is the third child of the payload's first record
 */
record Outcome(boolean isError, String stage, String id) {
  static Outcome row(String sink, String id) {
    return new Outcome(false, sink, id);
  }

  static Outcome error(String stage, String id) {
    return new Outcome(true, stage, id);
  }

  static String payloadId(Object lane, long offset) {
    return lane + "/" + offset;
  }

  String payload() {
    int dot = id.indexOf('.');
    return dot < 0 ? id : id.substring(0, dot);
  }

  @Override
  public String toString() {
    return isError ? "the error of " + id + " at " + stage : "the row " + id + " in " + stage;
  }
}
