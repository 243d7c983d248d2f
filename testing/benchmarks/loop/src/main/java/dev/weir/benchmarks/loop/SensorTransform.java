package dev.weir.benchmarks.loop;

import dev.weir.benchmarks.loop.avro.Event;
import dev.weir.benchmarks.loop.avro.SensorBatch;
import java.util.List;
import java.util.function.Consumer;
import org.apache.avro.util.Utf8;

/** Flattens a batch into its events, and drops the unwanted ones. */
final class SensorTransform implements Transform<SensorBatch, SensorTransform.Row> {
  private static final Utf8 DROP = new Utf8("drop");
  private static final Utf8 EMPTY = new Utf8();
  private static final Event NO_EVENT = new Event();

  /** An event, its batch, and the values derived from them. One serves a whole batch. */
  static final class Row {
    final SensorBatch batch;
    Event event = NO_EVENT;
    final Utf8 nameUpper = new Utf8();
    long valueScaled;

    Row(SensorBatch batch) {
      this.batch = batch;
    }
  }

  @Override
  public Class<SensorBatch> messageType() {
    return SensorBatch.class;
  }

  @Override
  public Class<Row> rowType() {
    return Row.class;
  }

  @Override
  public void apply(SensorBatch batch, Consumer<Row> out) {
    Row reused = new Row(batch);
    for (Event event : batch.getEvents()) {
      Double quality = event.getQuality();
      if (!DROP.equals(event.getUnit()) && (quality == null || quality >= 0.2)) {
        reused.event = event;
        upperAscii(reused.nameUpper.set(event.getName()));
        reused.valueScaled = event.getValue() * 1000 / (event.getSeq() + 1);
        out.accept(reused);
      }
    }
  }

  @Override
  public void encode(Row row, RowBinary out) {
    SensorBatch batch = row.batch;
    Event event = row.event;
    out.int64(batch.getBatchId());
    out.int16(event.getSeq());
    out.string(batch.getSensor());
    out.string(batch.getRegion() == null ? EMPTY : batch.getRegion());
    out.string(row.nameUpper);
    out.string(event.getUnit());
    out.int64(event.getValue());
    out.int64(row.valueScaled);
    if (out.present(event.getQuality())) {
      out.float64(event.getQuality());
    }
    List<Utf8> tags = event.getTags();
    out.length(tags.size());
    for (int i = 0; i < tags.size(); i++) {
      out.string(tags.get(i));
    }
    out.int64(batch.getBatchTsMs());
    out.int64(batch.getSendTsUs());
  }

  private static void upperAscii(Utf8 text) {
    byte[] bytes = text.getBytes();
    for (int i = 0; i < text.getByteLength(); i++) {
      if (bytes[i] >= 'a' && bytes[i] <= 'z') {
        bytes[i] = (byte) (bytes[i] - 'a' + 'A');
      }
    }
  }
}
