package dev.weir.elasticsearch;

import dev.weir.api.sink.Block;
import dev.weir.api.sink.encoded.EncodedBlock;
import dev.weir.api.type.Row;
import java.util.Arrays;
import java.util.List;

/** A batch, with each row's line of JSON and its bulk action. Compared by identity. */
final class DocumentBlock implements Block {
  static final int ACTION_BYTES = 96;

  private final EncodedBlock lines;
  private final List<DocumentAction> actions;

  DocumentBlock(EncodedBlock lines, List<DocumentAction> actions) {
    this.lines = lines;
    this.actions = actions;
  }

  DocumentAction action(int row) {
    return actions.get(row);
  }

  /** The document, with its line ending. */
  byte[] line(int row) {
    return lines.bytesOf(row);
  }

  @Override
  public int rowCount() {
    return actions.size();
  }

  @Override
  public long sizeBytes() {
    return lines.sizeBytes() + (long) ACTION_BYTES * actions.size();
  }

  @Override
  public Row row(int index) {
    return lines.row(index);
  }

  @Override
  public DocumentBlock slice(int[] rows) {
    return new DocumentBlock(
        lines.slice(rows), Arrays.stream(rows).mapToObj(actions::get).toList());
  }
}
