package dev.weir.replay.run;

/** What a replay does with a stored error record: it sends it as an item, or skips it. */
sealed interface ReplayDecision permits ReplayItem, ReplayDecision.Skip {
  /** The record cannot be sent, and stays in the list. */
  record Skip(String reason) implements ReplayDecision {}
}
