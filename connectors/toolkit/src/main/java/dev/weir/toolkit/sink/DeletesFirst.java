package dev.weir.toolkit.sink;

import dev.weir.api.sink.ChangeLayout;
import dev.weir.api.type.Row;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;

/**
 * Reorders a batch of changes into two bulk writes with the same result: first all deletes, and
 * then the upserts that no later delete undoes. A delete only frees values, so moving it earlier
 * cannot violate a unique index.
 *
 * @param deletes indexes of rows, in order
 * @param upserts indexes of rows, in order
 */
public record DeletesFirst(List<Integer> deletes, List<Integer> upserts) {

  /** Separates the rows that have {@link ChangeLayout#DELETED} from the others. */
  public static DeletesFirst of(List<Row> rows, Function<Row, List<?>> keyOf) {
    List<Integer> deletes = new ArrayList<>();
    List<Integer> upserts = new ArrayList<>();
    Set<List<?>> deletedLater = new HashSet<>();
    for (int index = rows.size() - 1; index >= 0; index--) {
      Row row = rows.get(index);
      if (row.containsKey(ChangeLayout.DELETED)) {
        deletedLater.add(comparable(keyOf.apply(row)));
        deletes.add(index);
      } else if (deletedLater.isEmpty() || !deletedLater.contains(comparable(keyOf.apply(row)))) {
        upserts.add(index);
      }
    }
    return new DeletesFirst(deletes.reversed(), upserts.reversed());
  }

  private static List<?> comparable(List<?> key) {
    return key.stream()
        .map(part -> part instanceof byte[] bytes ? ByteBuffer.wrap(bytes) : part)
        .toList();
  }
}
