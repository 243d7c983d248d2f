package dev.weir.testkit;

import static dev.weir.testkit.SampleItems.asItems;
import static dev.weir.testkit.SampleItems.errorRecord;
import static dev.weir.testkit.SampleItems.extreme;
import static dev.weir.testkit.SampleItems.item;
import static dev.weir.testkit.SampleItems.items;
import static dev.weir.testkit.SampleItems.itemsIn;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Comparator.comparingLong;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.weir.api.error.FailureClass;
import dev.weir.api.error.WeirException;
import dev.weir.api.sink.Block;
import dev.weir.api.sink.Sink;
import dev.weir.api.sink.Table;
import dev.weir.api.sink.WriteResult;
import dev.weir.api.type.Row;
import dev.weir.api.type.Type;
import dev.weir.binding.Binder;
import dev.weir.binding.Shape;
import dev.weir.engine.errors.ErrorTable;
import dev.weir.testkit.SampleItems.FailingItem;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What the engine relies on in every sink. A sink's test extends this class. */
public abstract class SinkContract {
  /** The id that a table's constraint refuses, where the sink {@link #rejects()}. */
  protected static final long REJECTED_ID = -1;

  /** The columns of error records, for a sink whose error destination needs a table. */
  protected static final Type.Struct ERROR_COLUMNS = ErrorTable.STRUCT;

  /**
   * The record that every sink must take.
   *
   * @param amount of at most 18 digits, 2 of them decimals
   * @param at in whole microseconds, between 1960 and 2200
   */
  public record Item(
      long id,
      String text,
      @Nullable String note,
      double ratio,
      boolean flag,
      BigDecimal amount,
      Instant at) {
    public Item {
      amount = amount.setScale(2);
    }
  }

  /**
   * A sink of one shard, with no key, into an empty table whose columns are those of {@link Item}.
   * Called once in each test.
   */
  protected abstract Sink emptySink() throws Exception;

  /**
   * The rows that are stored, in any order, read without the sink's own code. A value may be of any
   * class that converts exactly to its field in {@link Item}, such as its text.
   */
  protected abstract List<Row> stored() throws Exception;

  /** The sink as an error destination. One that has columns needs {@link #ERROR_COLUMNS}. */
  protected Sink emptyErrorDestination() throws Exception {
    return emptySink();
  }

  /**
   * As {@link #stored()}, for {@link #emptyErrorDestination()}: at least {@code id}, {@code
   * original} and {@code current}, of which the last two may be JSON text.
   */
  protected List<Row> storedErrors() throws Exception {
    return stored();
  }

  /** Whether a block that is sent again with its token is stored once. */
  protected boolean deduplicates() {
    return false;
  }

  /** Whether the table refuses {@link #REJECTED_ID}, and the sink reports that as a bad row. */
  protected boolean rejects() {
    return false;
  }

  @Test
  @Tag("exact-values")
  protected void valuesArriveExactly(@TempDir Path state) throws Exception {
    assertDelivered(
        state,
        List.of(
            extreme(
                Long.MIN_VALUE, -Double.MAX_VALUE, "-9999999999999999.99", "1960-01-01T00:00:00Z"),
            extreme(0, 0, "0", "1969-12-31T23:59:59.999999Z"),
            extreme(1, 0.1 + 0.2, "-0.01", "1970-01-01T00:00:00Z"),
            extreme((1L << 53) + 1, Double.MIN_VALUE, "12.30", "2023-11-14T22:13:20.123456Z"),
            extreme(Long.MAX_VALUE, 1e100, "9999999999999999.99", "2199-12-31T23:59:59.000001Z")));
  }

  @Test
  @Tag("exact-values")
  protected void awkwardTextStaysText(@TempDir Path state) throws Exception {
    List<String> texts =
        List.of(
            "",
            " padded ",
            "007",
            "1e5",
            "NULL",
            "\\N",
            "'); DROP TABLE items; --",
            "\"?\" {a} \\",
            "one\ntwo\r\n\tthree",
            "zero\0byte",
            "é 日本語 😀",
            "\uFEFF\u2028",
            "long ".repeat(30_000));

    assertDelivered(
        state,
        IntStream.range(0, texts.size())
            .mapToObj(i -> item(i, texts.get(i), texts.get(i)))
            .toList());
  }

  @Test
  @Tag("exact-values")
  protected void nullIsNotEmptyText(@TempDir Path state) throws Exception {
    assertDelivered(state, List.of(item(1, "", null), item(2, "", ""), item(3, "a", null)));
  }

  @Test
  protected void thousandsOfRowsGoInOneBlock(@TempDir Path state) throws Exception {
    assertDelivered(state, items(LongStream.range(0, 5_000).toArray()));
  }

  @Test
  @Tag("one-bad-row")
  protected void aDiscardedRowLeavesTheNextIntact(@TempDir Path state) throws Exception {
    FailingItem broken = new FailingItem(extreme(9, 9, "9", "2009-09-09T09:09:09Z"));
    try (DrivenSink<FailingItem> sink = new DrivenSink<>(emptySink(), FailingItem.class, state)) {
      for (Item item : items(1, 2)) {
        assertThatThrownBy(() -> sink.add(broken)).isInstanceOf(WeirException.class);
        sink.add(new FailingItem(item));
      }
      assertThatThrownBy(() -> sink.add(broken)).isInstanceOf(WeirException.class);

      assertThat(sink.deliver(List.of())).isEmpty();
    }
    assertThat(storedItems()).isEqualTo(items(1, 2));
  }

  @Test
  protected void aBlockGivesBackItsRowsAndSlices(@TempDir Path state) throws Exception {
    try (DrivenSink<Item> sink = open(state)) {
      Block block = sink.seal(items(0, 1, 2, 3, 4));
      Block slice = block.slice(new int[] {4, 1, 2});

      assertThat(itemsIn(block)).isEqualTo(items(0, 1, 2, 3, 4));
      assertThat(itemsIn(slice)).isEqualTo(items(4, 1, 2));
      assertThat(itemsIn(slice.slice(new int[] {1}))).isEqualTo(items(1));
      assertThat(slice.sizeBytes()).isPositive();
      assertThat(sink.write(slice)).isEqualTo(WriteResult.WRITTEN);
    }
    assertThat(storedItems()).isEqualTo(items(1, 2, 4));
  }

  @Test
  protected void aSealedBlockIsUnchangedByLaterRows(@TempDir Path state) throws Exception {
    try (DrivenSink<Item> sink = open(state)) {
      Block first = sink.seal(items(1, 2));
      Block second = sink.seal(items(3, 4, 5));
      assertThat(sink.write(second)).isEqualTo(WriteResult.WRITTEN);
      second.release();
      sink.seal(items(6, 7));
      sink.add(item(8, "never sealed", null));

      assertThat(itemsIn(first)).isEqualTo(items(1, 2));
      assertThat(sink.write(first)).isEqualTo(WriteResult.WRITTEN);
    }
    assertThat(storedItems()).isEqualTo(items(1, 2, 3, 4, 5));
  }

  @Test
  @Tag("at-least-once")
  protected void aResendIsStoredOnceWhereTheSinkDeduplicates(@TempDir Path state) throws Exception {
    try (DrivenSink<Item> sink = open(state)) {
      Block block = sink.seal(items(1, 2));
      String token = UUID.randomUUID().toString();

      assertThat(sink.write(block, token)).isEqualTo(WriteResult.WRITTEN);
      assertThat(sink.write(block, token)).isEqualTo(WriteResult.WRITTEN);
    }
    assertThat(storedItems()).isEqualTo(deduplicates() ? items(1, 2) : items(1, 1, 2, 2));
  }

  @Test
  @Tag("no-silent-drop")
  protected void equalBlocksWithTheirOwnTokensAreBothStored(@TempDir Path state) throws Exception {
    try (DrivenSink<Item> sink = open(state)) {
      assertThat(sink.deliver(items(1))).isEmpty();
      assertThat(sink.deliver(items(1))).isEmpty();
    }
    assertThat(storedItems()).isEqualTo(items(1, 1));
  }

  @Test
  @Tag("one-bad-row")
  protected void aRejectedRowSparesTheOthers(@TempDir Path state) throws Exception {
    assumeTrue(rejects(), "This sink rejects no row");
    try (DrivenSink<Item> sink = open(state)) {
      Map<Integer, WeirException> rejected = sink.deliver(items(1, 2, REJECTED_ID, 3, REJECTED_ID));

      assertThat(rejected).containsOnlyKeys(2, 4);
      assertThat(rejected.values())
          .allMatch(failure -> failure.failureClass() == FailureClass.RECORD)
          .noneMatch(failure -> failure.render(true).contains("text of"));
    }
    assertThat(storedItems()).isEqualTo(items(1, 2, 3));
  }

  @Test
  protected void openStructsArriveWhateverTheirOrderOfFields(@TempDir Path state) throws Exception {
    List<Item> items = List.of(item(1, "a", "b"), item(2, "c", null), item(3, "d", null));
    List<Row> rows = items.stream().map(SampleItems::fieldsOf).toList();
    try (DrivenSink<Row> sink = new DrivenSink<>(emptySink(), Row.class, state)) {
      Row reordered = rows.get(1).without("id").with("id", 2L);

      assertThat(sink.deliver(List.of(rows.get(0), reordered, rows.get(2).without("note"))))
          .isEmpty();
    }
    assertThat(storedItems()).isEqualTo(items);
  }

  @Test
  @Tag("at-least-once")
  protected void servesAsAnErrorDestination(@TempDir Path state) throws Exception {
    List<Row> records =
        List.of(
            errorRecord("a", new byte[] {0, -1, 7}, null),
            errorRecord("b", "{\"text\": \"é\"}\n".getBytes(UTF_8), Row.of("text", "zero\0byte")));
    try (DrivenSink<Row> sink =
        new DrivenSink<>(emptyErrorDestination(), Shape.of(Row.class), ErrorTable.STRUCT, state)) {
      Table<Block> table = sink.describe();
      Binder.checkFit(ErrorTable.STRUCT, table);

      assertThat(sink.deliver(records.stream().map(row -> ErrorTable.fit(row, table)).toList()))
          .isEmpty();
    }

    assertThat(storedErrors().stream().map(SampleItems::keptVersions))
        .containsExactlyInAnyOrderElementsOf(
            records.stream().map(SampleItems::keptVersions).toList());
  }

  private DrivenSink<Item> open(Path state) throws Exception {
    return new DrivenSink<>(emptySink(), Item.class, state);
  }

  /** Reads back before the sink is closed: an acknowledgement is a delivery. */
  private void assertDelivered(Path state, List<Item> items) throws Exception {
    try (DrivenSink<Item> sink = open(state)) {
      assertThat(sink.deliver(items)).isEmpty();
      assertThat(storedItems()).isEqualTo(items);
    }
  }

  private List<Item> storedItems() throws Exception {
    return asItems(stored().stream()).sorted(comparingLong(Item::id)).toList();
  }
}
