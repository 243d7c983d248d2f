package dev.weir.replay;

import dev.weir.api.report.ErrorRecord;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** How a stored error record can be replayed through the pipeline as it now is, if at all. */
sealed interface Target {
  /**
   * A record that is sent.
   *
   * @param record as stored, or with its edit
   * @param path of the wanted record in its payload; empty for the whole payload
   * @param sink the only sink that lacks the record, or null if none has it
   * @param entryStage where its current value enters, or null if its original is decoded
   * @param doubt why that sends siblings too, if it does
   */
  record Sent(
      ErrorRecord record,
      List<Integer> path,
      @Nullable String sink,
      @Nullable String entryStage,
      @Nullable String doubt)
      implements Target {
    boolean sharesPayloadWith(Sent other) {
      return entryStage == null
          && other.entryStage == null
          && Edits.haveOnePayload(record.asEdited(), other.record.asEdited());
    }

    Sent withRecord(ErrorRecord other) {
      return new Sent(other, path, sink, entryStage, doubt);
    }
  }

  /** A record that cannot be sent. */
  record Left(String reason) implements Target {}
}
