package dev.weir.replay.store;

import static dev.weir.replay.store.ErrorRecords.shareOriginal;

import dev.weir.api.error.Errors;
import dev.weir.api.report.ErrorRecord;
import dev.weir.api.sink.Block;
import dev.weir.api.sink.Replica;
import dev.weir.api.sink.Sink;
import dev.weir.api.sink.SinkConnection;
import dev.weir.api.sink.SinkContext;
import dev.weir.api.sink.WriteResult;
import dev.weir.api.type.Row;
import dev.weir.binding.Binder;
import dev.weir.binding.Encoder;
import dev.weir.binding.Shape;
import dev.weir.engine.errors.ErrorIds;
import dev.weir.engine.errors.ErrorRows;
import dev.weir.engine.run.Resources;
import dev.weir.file.FileSink;
import dev.weir.toolkit.store.ErrorStore;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Gatherers;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Appends to an {@link ErrorLog}. Each call returns once its rows are durable. */
public final class ErrorLogWriter implements AutoCloseable {
  /** A batch is stored as one row, which is about 250 KB with this many records. */
  public static final int MAX_BATCH_RECORDS = 5_000;

  private static final int MAX_ROWS = 1_000;

  private final List<Sink> recordSinks;
  private final Sink resolutionSink;
  private final SinkContext context;
  private final ErrorStore.Lock lock;
  private final Map<Sink, SinkConnection<?>> connections = new HashMap<>();

  /** Each of the {@code recordSinks} takes the records that the previous one rejects. */
  ErrorLogWriter(
      List<Sink> recordSinks, Sink resolutionSink, SinkContext context, ErrorStore.Lock lock) {
    this.recordSinks = recordSinks;
    this.resolutionSink = resolutionSink;
    this.context = context;
    this.lock = lock;
  }

  public void store(List<ErrorRecord> records) {
    for (int from = 0; from < records.size(); from += MAX_ROWS) {
      List<ErrorRecord> left = records.subList(from, Math.min(records.size(), from + MAX_ROWS));
      for (Sink sink : recordSinks) {
        left = write(sink, rowsOf(left, sink instanceof FileSink)).stream().map(left::get).toList();
      }
      requireNone(left);
    }
  }

  /** Stores that a batch is about to be sent, so that a replay after a crash sends it again. */
  public void markSending(String token, List<RecordVersion> records) {
    resolve(token, Resolution.State.SENDING, records);
  }

  /** Removes records from the list, and ends the batch with this token. */
  public void markDelivered(String token, List<RecordVersion> records) {
    resolve(token, Resolution.State.DELIVERED, records);
  }

  public void purge(Stream<RecordVersion> records) {
    records
        .gather(Gatherers.windowFixed(MAX_BATCH_RECORDS))
        .forEach(
            batch -> resolve(tokenOf(context.pipeline(), batch), Resolution.State.PURGED, batch));
  }

  public static String tokenOf(String pipeline, List<RecordVersion> batch) {
    return ErrorIds.digest(pipeline, batch);
  }

  private void resolve(String token, Resolution.State state, List<RecordVersion> records) {
    // A delivery is recorded even if another process has taken the lock since.
    if (state != Resolution.State.DELIVERED) {
      lock.requireHeld();
    }
    Row row = new Resolution(context.pipeline(), token, state, records).toRow();
    requireNone(write(resolutionSink, List.of(row)));
  }

  @Override
  public synchronized void close() {
    connections.values().forEach(Resources::close);
    lock.close();
  }

  /** In a file, consecutive records of one payload share its original. */
  private static List<Row> rowsOf(List<ErrorRecord> records, boolean sharing) {
    List<Row> rows = new ArrayList<>();
    ErrorRecord last = null;
    for (ErrorRecord record : records) {
      boolean isShared = sharing && last != null && shareOriginal(last, record);
      rows.add(ErrorRows.toRow(isShared ? record.withOriginal(null) : record));
      last = record;
    }
    return rows;
  }

  /** Returns the indexes of the rows that are rejected. */
  private synchronized List<Integer> write(Sink sink, List<Row> rows) {
    return rows.isEmpty()
        ? List.of()
        : write(connections.computeIfAbsent(sink, _ -> sink.connect(context)), rows);
  }

  private static <B extends Block> List<Integer> write(SinkConnection<B> to, List<Row> rows) {
    Encoder<Row, B> encoder = Binder.encoders(Shape.of(Row.class), to.describe()).get();
    for (Row row : rows) {
      encoder.encode(row);
      encoder.builder().endRow();
    }
    Replica<B> replica = to.shards().getFirst().getFirst();
    WriteResult result = replica.write(encoder.builder().seal(), UUID.randomUUID().toString());
    return result instanceof WriteResult.RowsRejected rejected
        ? rejected.rows().keySet().stream().sorted().toList()
        : IntStream.range(0, rows.size()).boxed().toList();
  }

  private static void requireNone(List<?> rejected) {
    if (!rejected.isEmpty()) {
      throw Errors.WRITE_FAILED.because("the error destination rejects what a replay must store");
    }
  }
}
