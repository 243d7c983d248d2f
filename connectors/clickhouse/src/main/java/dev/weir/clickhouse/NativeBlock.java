package dev.weir.clickhouse;

import dev.weir.api.sink.Block;
import dev.weir.api.type.Row;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Sealed rows, column by column. */
final class NativeBlock implements Block {
  private final TableDefinition table;
  private final List<Part> parts;
  private final int rowCount;
  private final List<Chunk> chunks;
  private final long sizeBytes;
  private final AtomicBoolean released = new AtomicBoolean();

  NativeBlock(TableDefinition table, List<Part> parts, int rowCount) {
    this.table = table;
    this.parts = parts;
    this.rowCount = rowCount;
    this.chunks = parts.stream().flatMap(Part::chunks).toList();
    this.sizeBytes = chunks.stream().mapToLong(chunk -> chunk.bytes().length).sum();
  }

  /** The table as it was when the rows were encoded. */
  TableDefinition table() {
    return table;
  }

  @Override
  public int rowCount() {
    return rowCount;
  }

  @Override
  public long sizeBytes() {
    return sizeBytes;
  }

  @Override
  public Row row(int index) {
    Objects.checkIndex(index, rowCount);
    Map<String, @Nullable Object> fields = new LinkedHashMap<>();
    for (Part part : parts) {
      if (!part.isAbsent(index)) {
        fields.put(part.column().name(), part.data().get(index));
      }
    }
    return Row.copyOf(fields);
  }

  @Override
  public NativeBlock slice(int[] rows) {
    return new NativeBlock(
        table, parts.stream().map(part -> part.select(rows)).toList(), rows.length);
  }

  @Override
  public void release() {
    if (released.compareAndSet(false, true)) {
      chunks.forEach(Chunk::release);
    }
  }

  /** Groups the rows by which fields they lack. Empty if one insert can take all the rows. */
  List<int[]> groupsByAbsentFields() {
    List<Part> splitting =
        parts.stream()
            .filter(part -> part.column().needsSeparateInsertIfAbsent())
            .filter(part -> part.absentCount() % rowCount != 0)
            .toList();
    if (splitting.isEmpty()) {
      return List.of();
    }
    Map<BitSet, IntStream.Builder> groups = new LinkedHashMap<>();
    for (int row = 0; row < rowCount; row++) {
      groups.computeIfAbsent(absentIn(splitting, row), _ -> IntStream.builder()).add(row);
    }
    return groups.values().stream().map(rows -> rows.build().toArray()).toList();
  }

  /**
   * Like {@link #groupsByAbsentFields}, but keeps the order, because the later of two changes with
   * the same version wins. A delete needs no defaults, so it can join any run.
   */
  List<int[]> runsOfChanges(String deletedColumn) {
    List<Part> deleteFlags =
        parts.stream().filter(part -> part.column().name().equals(deletedColumn)).toList();
    List<Part> splitting =
        parts.stream().filter(part -> part.column().needsSeparateInsertIfAbsent()).toList();
    List<int[]> runs = new ArrayList<>();
    int start = 0;
    int previous = -1;
    for (int row = 0; row < rowCount && !splitting.isEmpty(); row++) {
      if (deleteFlags.isEmpty() || deleteFlags.getFirst().isAbsent(row)) {
        if (previous >= 0 && !absentIn(splitting, previous).equals(absentIn(splitting, row))) {
          runs.add(IntStream.range(start, row).toArray());
          start = row;
        }
        previous = row;
      }
    }
    if (start > 0) {
      runs.add(IntStream.range(start, rowCount).toArray());
    }
    return runs;
  }

  private static BitSet absentIn(List<Part> parts, int row) {
    BitSet absent = new BitSet();
    for (int i = 0; i < parts.size(); i++) {
      absent.set(i, parts.get(i).isAbsent(row));
    }
    return absent;
  }

  /** The columns of an insert. One that no row has is left out, for the server to fill. */
  List<Insert.Column> columnsToSend() {
    List<Insert.Column> columns = new ArrayList<>();
    for (Part part : parts) {
      int absentCount = part.absentCount();
      if (absentCount == 0) {
        columns.addAll(part.column().toInsertColumns(part.data()));
      } else if (absentCount < rowCount) {
        columns.addAll(part.column().toInsertColumns(part.data(), part.absent()));
      }
    }
    return columns;
  }

  /** One column. {@code absent} marks the rows that lack the field, and is empty if none does. */
  record Part(TargetColumn column, ColumnData data, Chunk absent) {
    boolean isAbsent(int row) {
      return absent.size() > 0 && absent.bytes()[row] != 0;
    }

    int absentCount() {
      int count = 0;
      for (int row = 0; row < absent.size(); row++) {
        count += absent.bytes()[row];
      }
      return count;
    }

    Part select(int[] rows) {
      return new Part(
          column, data.select(rows), absent.select(absent.size() > 0 ? rows : new int[0], 1));
    }

    Stream<Chunk> chunks() {
      return Stream.concat(data.allChunks(), Stream.of(absent));
    }
  }
}
