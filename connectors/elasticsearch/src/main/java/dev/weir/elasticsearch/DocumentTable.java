package dev.weir.elasticsearch;

import static java.util.Objects.requireNonNull;

import dev.weir.api.format.RowFormat;
import dev.weir.api.sink.BlockBuilder;
import dev.weir.api.sink.ChangeLayout;
import dev.weir.api.sink.Table;
import dev.weir.api.sink.Write;
import dev.weir.api.sink.encoded.EncodedBlock;
import dev.weir.api.sink.encoded.EncodedTable;
import dev.weir.api.type.Row;
import dev.weir.api.type.Type;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Has workers encode each row, and work out its target. */
record DocumentTable(
    ElasticsearchSettings settings,
    RowFormat.Encoding json,
    Type.Struct struct,
    @Nullable ChangeLayout changeLayout)
    implements Table<Documents> {

  @Override
  public BlockBuilder<Documents> newBuilder(Type.Struct used) {
    boolean mirrors = changeLayout != null;
    RowFormat.Encoding documents =
        out -> new SourceEncoder(settings, mirrors, json.newEncoder(out));
    return new Builder(
        new Targets(settings, mirrors), new EncodedTable(documents).newBuilder(used));
  }

  private static final class Builder implements BlockBuilder<Documents>, Write.OfObject {
    private final Targets finder;
    private final BlockBuilder<EncodedBlock> lines;
    private final Write.OfObject lineWriter;
    private List<Target> targets = new ArrayList<>();
    private @Nullable Target current;

    Builder(Targets finder, BlockBuilder<EncodedBlock> lines) {
      this.finder = finder;
      this.lines = lines;
      this.lineWriter = (Write.OfObject) lines.writer();
    }

    @Override
    public Write writer() {
      return this;
    }

    @Override
    public void write(Object row) {
      current = finder.of((Row) row);
      lineWriter.write(row);
    }

    @Override
    public void endRow() {
      lines.endRow();
      targets.add(requireNonNull(current));
    }

    @Override
    public void discardRow() {
      lines.discardRow();
    }

    @Override
    public long sizeBytes() {
      return lines.sizeBytes() + (long) Documents.TARGET_BYTES * targets.size();
    }

    @Override
    public Documents seal() {
      Documents block = new Documents(lines.seal(), targets);
      targets = new ArrayList<>();
      return block;
    }
  }
}
