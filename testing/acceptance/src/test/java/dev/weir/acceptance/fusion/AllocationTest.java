package dev.weir.acceptance.fusion;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.management.ThreadMXBean;
import dev.weir.api.sink.RowBlock;
import dev.weir.api.sink.Table;
import dev.weir.api.sink.TruncatableBuilder;
import dev.weir.api.sink.Write;
import dev.weir.api.type.Field;
import dev.weir.api.type.Row;
import dev.weir.api.type.Type;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.apache.avro.io.Encoder;
import org.apache.avro.io.EncoderFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

final class AllocationTest {
  private static final int LINES = 50;
  private static final int ROWS_PER_BATCH = 10_000;

  /** The smallest object, were there one for each row. */
  private static final int OBJECT_BYTES = 16;

  private static final String PIPELINE =
      """
      format:
        avro:
          schema: >
            {"type": "record", "name": "Order", "fields": [
              {"name": "customer", "type": "string"},
              {"name": "lines", "type": {"type": "array", "items":
                {"type": "record", "name": "Line", "fields": [
                  {"name": "unit", "type": "string"},
                  {"name": "quantity", "type": ["null", "long"]}]}}}]}
      steps:
        - explode: { field: lines, as: line }
        - filter: line.unit != 'none' && (line.quantity == null || line.quantity > 0)
        - select:
            customer: customer
            unit: line.unit.upperAscii()
            grams: "line.quantity == null ? 0 : line.quantity * 1000"
      sink: { recording: { batch: { linger: 1h } } }
      """;

  @TempDir Path directory;

  @Test
  void fusedPipelineMakesNoObjectForARow() throws IOException {
    assertThat(bytesPerRow("")).isLessThan(OBJECT_BYTES);
    assertThat(bytesPerRow("off")).isGreaterThan(4 * OBJECT_BYTES);
  }

  /** What the worker allocates from the tenth batch to the twentieth. */
  private long bytesPerRow(String fusion) throws IOException {
    MeasuringTable table = new MeasuringTable();
    var source = PipelineRun.sourceOf(Collections.nCopies(20 * ROWS_PER_BATCH / LINES, order()));
    RecordingSink sink = new RecordingSink(table, _ -> false);
    PipelineRun.of(PipelineRun.load(directory, PIPELINE, source, sink), fusion);
    return (table.allocatedBytes.get(19) - table.allocatedBytes.get(9)) / (10 * ROWS_PER_BATCH);
  }

  private static byte[] order() throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    Encoder out = EncoderFactory.get().directBinaryEncoder(bytes, null);
    out.writeString("Zoë");
    out.writeLong(LINES);
    for (int i = 0; i < LINES; i++) {
      out.writeString("unit " + i);
      out.writeIndex(1);
      out.writeLong(1_000 + i);
    }
    out.writeLong(0);
    return bytes.toByteArray();
  }

  /** Discards its values, and notes at each seal how much the worker has allocated. */
  private static final class MeasuringTable
      implements Table<RowBlock>, TruncatableBuilder<RowBlock>, Write.OfText {
    private final List<Long> allocatedBytes = new ArrayList<>();
    private int rows;

    @Override
    public Type.Struct struct() {
      return Type.Struct.of(
          Field.of("customer", Type.TEXT),
          Field.of("unit", Type.TEXT),
          Field.of("grams", Type.INT64));
    }

    @Override
    public MeasuringTable newBuilder(Type.Struct used) {
      return this;
    }

    @Override
    public Write.Fields writer() {
      return () -> List.of(this, this, (Write.OfLong) _ -> {});
    }

    @Override
    public void write(byte[] utf8, int start, int length) {}

    @Override
    public void write(Object text) {}

    @Override
    public void endRow() {
      rows++;
    }

    @Override
    public void discardRow() {}

    @Override
    public void truncate(int kept) {
      rows = kept;
    }

    @Override
    public long sizeBytes() {
      return rows;
    }

    @Override
    public RowBlock seal() {
      ThreadMXBean threads = ManagementFactory.getPlatformMXBean(ThreadMXBean.class);
      allocatedBytes.add(threads.getCurrentThreadAllocatedBytes());
      RowBlock block = new RowBlock(Collections.nCopies(rows, Row.of()), rows);
      rows = 0;
      return block;
    }
  }
}
