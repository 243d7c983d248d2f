package dev.weir.api.source;

import dev.weir.api.type.Type;
import java.util.List;

/**
 * One table of a change stream, as it is when a run starts.
 *
 * @param table as {@link Change#table()} names it
 * @param key the names in {@link Change#key()}
 */
public record TableSchema(String table, Type.Struct rows, List<String> key) {
  public TableSchema {
    key = List.copyOf(key);
  }
}
