package dev.weir.engine.replay;

import dev.weir.api.error.WeirException;
import dev.weir.api.report.ErrorRecord;
import dev.weir.api.source.Payload;
import dev.weir.engine.checkpoint.BatchObserver;
import dev.weir.engine.checkpoint.RecordRef;
import dev.weir.engine.errors.Replayed;

/** Reports to each {@link Replayed} payload what becomes of its records. It has no state. */
final class ReplayObserver implements BatchObserver {
  @Override
  public boolean recordFailed(RecordRef record, WeirException cause, ErrorRecord error) {
    if (record.payload() instanceof Replayed replayed) {
      replayed.failed(error);
      return true;
    }
    return false;
  }

  void rowSent(RecordRef record, String sink) {
    countRows(record, sink, 1);
  }

  @Override
  public void rowRejected(RecordRef record, String sink) {
    countRows(record, sink, -1);
  }

  @Override
  public long resumeOffset(Payload payload) {
    return payload instanceof Replayed replayed ? replayed.place() : payload.offset();
  }

  private static void countRows(RecordRef record, String sink, int rows) {
    if (record.payload() instanceof Replayed replayed) {
      replayed.countRows(sink, record::path, rows);
    }
  }
}
