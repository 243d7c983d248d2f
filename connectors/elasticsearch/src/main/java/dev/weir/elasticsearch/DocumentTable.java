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

/** Its builders run on the workers, where they encode each row and resolve its action. */
record DocumentTable(
    ElasticsearchSettings settings,
    RowFormat.Encoding json,
    Type.Struct struct,
    @Nullable ChangeLayout changeLayout)
    implements Table<DocumentBlock> {

  @Override
  public BlockBuilder<DocumentBlock> newBuilder(Type.Struct used) {
    boolean isMirror = changeLayout != null;
    RowFormat.Encoding documents =
        out -> new SourceEncoder(settings, isMirror, json.newEncoder(out));
    return new Builder(
        new ActionResolver(settings, isMirror), new EncodedTable(documents).newBuilder(used));
  }

  private static final class Builder implements BlockBuilder<DocumentBlock>, Write.OfObject {
    private final ActionResolver resolver;
    private final BlockBuilder<EncodedBlock> lines;
    private final Write.OfObject lineWriter;
    private List<DocumentAction> actions = new ArrayList<>();
    private @Nullable DocumentAction current;

    Builder(ActionResolver resolver, BlockBuilder<EncodedBlock> lines) {
      this.resolver = resolver;
      this.lines = lines;
      this.lineWriter = (Write.OfObject) lines.writer();
    }

    @Override
    public Write writer() {
      return this;
    }

    @Override
    public void write(Object row) {
      current = resolver.of((Row) row);
      lineWriter.write(row);
    }

    @Override
    public void endRow() {
      lines.endRow();
      actions.add(requireNonNull(current));
    }

    @Override
    public void discardRow() {
      lines.discardRow();
    }

    @Override
    public long sizeBytes() {
      return lines.sizeBytes() + (long) DocumentBlock.ACTION_BYTES * actions.size();
    }

    @Override
    public DocumentBlock seal() {
      DocumentBlock block = new DocumentBlock(lines.seal(), actions);
      actions = new ArrayList<>();
      return block;
    }
  }
}
