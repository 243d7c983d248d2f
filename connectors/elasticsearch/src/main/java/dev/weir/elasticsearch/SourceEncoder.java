package dev.weir.elasticsearch;

import dev.weir.api.format.RowFormat;
import dev.weir.api.sink.ChangeLayout;
import dev.weir.api.sink.ChangeLayout.ByTarget;
import dev.weir.api.sink.RowFunction;
import dev.weir.api.type.FieldNames;
import dev.weir.api.type.Row;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Writes a row as a document's source, on one worker. It leaves out the fields that only address
 * the document, and adds {@code @timestamp}.
 */
final class SourceEncoder implements RowFormat.Encoder {
  private static final String TIMESTAMP = "@timestamp";

  private final RowFormat.Encoder json;
  private final @Nullable RowFunction timestamp;
  private final boolean isMirror;
  private final Set<String> omitted = new HashSet<>();

  // Recomputed when a row's field names differ from the previous row's.
  private @Nullable FieldNames inputNames;
  private FieldNames outputNames = FieldNames.of(List.of());
  private int[] keptPositions = {};

  SourceEncoder(ElasticsearchSettings settings, boolean isMirror, RowFormat.Encoder json) {
    this.json = json;
    this.isMirror = isMirror;
    this.timestamp = settings.timestamp() == null ? null : settings.timestamp().forOneThread();
    if (isMirror) {
      omitted.addAll(List.of(ByTarget.TARGET, ByTarget.KEY));
    }
    if (settings.id() != null) {
      omitted.add(ActionResolver.ID);
    }
    if (timestamp != null) {
      omitted.add(TIMESTAMP);
    }
  }

  @Override
  public void encode(Row row) {
    if (!isMirror || !row.containsKey(ChangeLayout.DELETED)) {
      json.encode(omitted.isEmpty() ? row : reshape(row));
    }
  }

  private Row reshape(Row row) {
    if (!row.names().equals(inputNames)) {
      resolvePositions(row.names());
    }
    @Nullable Object[] values = new Object[outputNames.size()];
    for (int i = 0; i < keptPositions.length; i++) {
      values[i] = row.valueAt(keptPositions[i]);
    }
    if (timestamp != null) {
      values[keptPositions.length] = timestamp.apply(row);
    }
    return Row.wrap(outputNames, values);
  }

  private void resolvePositions(FieldNames names) {
    List<String> remaining = new ArrayList<>(names.asList());
    remaining.removeAll(omitted);
    keptPositions = remaining.stream().mapToInt(names::indexOf).toArray();
    if (timestamp != null) {
      remaining.add(TIMESTAMP);
    }
    outputNames = FieldNames.of(remaining);
    inputNames = names;
  }
}
