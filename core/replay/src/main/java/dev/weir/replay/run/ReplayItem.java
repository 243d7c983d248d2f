package dev.weir.replay.run;

import static dev.weir.replay.store.ErrorRecords.haveSamePayload;

import dev.weir.api.report.ErrorRecord;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A stored error record that a replay sends, and how it is sent.
 *
 * @param record as stored, or with its edit
 * @param path the failed record's {@linkplain ErrorRecord.Lineage#path() place} in its payload, or
 *     empty to send the whole payload
 * @param sink the only sink that lacks the record, or null if every sink lacks it
 * @param entryStage the stage at which its current value enters, or null if its original is decoded
 * @param unsafeReason why delivered siblings would be sent with it, or null if none would
 */
record ReplayItem(
    ErrorRecord record,
    List<Integer> path,
    @Nullable String sink,
    @Nullable String entryStage,
    @Nullable String unsafeReason)
    implements ReplayDecision {

  String id() {
    return record.id();
  }

  boolean sharesPayloadWith(ReplayItem other) {
    return entryStage == null
        && other.entryStage == null
        && haveSamePayload(record.asEdited(), other.record.asEdited());
  }

  ReplayItem withRecord(ErrorRecord other) {
    return new ReplayItem(other, path, sink, entryStage, unsafeReason);
  }
}
