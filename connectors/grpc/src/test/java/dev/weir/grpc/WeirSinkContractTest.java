package dev.weir.grpc;

import dev.weir.api.sink.Sink;
import dev.weir.api.type.Row;
import dev.weir.testkit.SinkContract;
import dev.weir.testkit.SinkScript;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.io.TempDir;

/** Against a real receiving pipeline, whose own sink rejects rows. */
final class WeirSinkContractTest extends SinkContract {
  @TempDir static Path data;
  @AutoClose private final Receiver receiver = new Receiver();

  @Override
  protected Sink emptySink() {
    receiver.stored.always(
        SinkScript.rejectRows(row -> Long.valueOf(REJECTED_ID).equals(row.get("id"))));
    return new WeirSink(receiver.start(data).sender().rejectFailed(true).build());
  }

  @Override
  protected List<Row> stored() {
    return receiver.stored.rows();
  }

  @Override
  protected boolean rejects() {
    return true;
  }

  @Override
  protected boolean deduplicates() {
    return true;
  }
}
