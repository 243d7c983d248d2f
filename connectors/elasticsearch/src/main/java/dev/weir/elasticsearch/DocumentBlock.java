package dev.weir.elasticsearch;

import dev.weir.api.sink.Block;
import dev.weir.api.sink.encoded.EncodedBlock;
import dev.weir.api.type.Row;
import java.util.Arrays;
import java.util.List;

/** A batch: each row as a line of JSON, and where it goes. It is equal only to itself. */
final class Documents implements Block {
  static final int TARGET_BYTES = 96;

  private final EncodedBlock lines;
  private final List<Target> targets;

  Documents(EncodedBlock lines, List<Target> targets) {
    this.lines = lines;
    this.targets = targets;
  }

  Target target(int row) {
    return targets.get(row);
  }

  /** The document, with its line ending. */
  byte[] line(int row) {
    return lines.bytesOf(row);
  }

  @Override
  public int rowCount() {
    return targets.size();
  }

  @Override
  public long sizeBytes() {
    return lines.sizeBytes() + (long) TARGET_BYTES * targets.size();
  }

  @Override
  public Row row(int index) {
    return lines.row(index);
  }

  @Override
  public Documents slice(int[] rows) {
    return new Documents(lines.slice(rows), Arrays.stream(rows).mapToObj(targets::get).toList());
  }
}
