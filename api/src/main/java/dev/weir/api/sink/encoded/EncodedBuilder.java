package dev.weir.api.sink.encoded;

import dev.weir.api.format.OutputBuffer;
import dev.weir.api.format.PartEncoder;
import dev.weir.api.format.RowFormat;
import dev.weir.api.sink.BlockBuilder;
import dev.weir.api.sink.RowBlock;
import dev.weir.api.sink.Write;
import dev.weir.api.source.Meta;
import dev.weir.api.type.Row;
import java.util.Arrays;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** Encodes each row as it comes. */
class EncodedBuilder implements BlockBuilder<EncodedBlock>, Write.OfObject {
  private final OutputBuffer out = new OutputBuffer();
  private final RowFormat.Encoding encoding;
  private final RowFormat.Encoder encoder;

  /** Null for a row that came in parts. */
  private @Nullable Row[] rows = new Row[64];

  /** Where each complete row starts, and then where the next one does. */
  private int[] starts = new int[rows.length + 1];

  private int count;
  private long rowsBytes;

  EncodedBuilder(RowFormat.Encoding encoding) {
    this.encoding = encoding;
    this.encoder = encoding.newEncoder(out);
  }

  @Override
  public Write writer() {
    return this;
  }

  @Override
  public void write(Object row) {
    beginRow((Row) row);
    encoder.encode((Row) row);
  }

  void beginRow(Row row) {
    rows[count] = row;
  }

  @Override
  public void endRow() {
    rowsBytes += RowBlock.estimateBytes(rows[count]);
    starts[++count] = out.size();
    if (count == rows.length) {
      rows = Arrays.copyOf(rows, count * 2);
      starts = Arrays.copyOf(starts, rows.length + 1);
    }
  }

  @Override
  public void discardRow() {
    rows[count] = null;
    out.truncate(starts[count]);
  }

  @Override
  public long sizeBytes() {
    return rowsBytes + starts[count];
  }

  @Override
  public EncodedBlock seal() {
    return sealWith(new Meta[0]);
  }

  EncodedBlock sealWith(@Nullable Meta[] origins) {
    int[] bounds = Arrays.copyOf(starts, count + 1);
    @Nullable Row[] plain = Arrays.copyOf(rows, count);
    EncodedBlock block =
        new EncodedBlock(encoding, plain, rowsBytes, out.toByteArray(), bounds, origins);
    rows = new Row[rows.length];
    out.truncate(0);
    count = 0;
    rowsBytes = 0;
    return block;
  }

  static final class WithParts extends EncodedBuilder implements PartsBuilder {
    private final PartEncoder parts;

    WithParts(PartEncoder.Factory encoding) {
      super(encoding);
      this.parts = encoding.newPartEncoder(super.out);
    }

    @Override
    public PartEncoder parts() {
      return parts;
    }

    @Override
    public void truncate(int kept) {
      discardRow();
      while (super.count > kept) {
        super.rowsBytes -= RowBlock.estimateBytes(super.rows[--super.count]);
        discardRow();
      }
    }
  }

  static final class WithOrigins extends EncodedBuilder implements ForwardingBuilder<EncodedBlock> {
    private final boolean takesTombstones;

    WithOrigins(RowFormat.Encoding encoding, boolean takesTombstones) {
      super(encoding);
      this.takesTombstones = takesTombstones;
    }

    @Override
    public boolean takesTombstones() {
      return takesTombstones;
    }

    @Override
    public void addTombstone() {
      beginRow(EncodedBlock.TOMBSTONE);
      endRow();
    }

    @Override
    public EncodedBlock seal(IntFunction<@Nullable Meta> origins) {
      @Nullable Meta[] known = new Meta[super.count];
      Arrays.setAll(known, origins);
      return sealWith(known);
    }
  }
}
