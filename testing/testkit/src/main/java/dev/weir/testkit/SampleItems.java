package dev.weir.testkit;

import static java.util.Objects.requireNonNull;

import dev.weir.api.error.Errors;
import dev.weir.api.format.Read;
import dev.weir.api.report.ErrorRecord;
import dev.weir.api.sink.Block;
import dev.weir.api.source.Lane;
import dev.weir.api.source.Meta;
import dev.weir.api.type.Row;
import dev.weir.api.type.Type;
import dev.weir.binding.Binder;
import dev.weir.binding.Decoder;
import dev.weir.binding.Shape;
import dev.weir.engine.errors.ErrorRows;
import dev.weir.testkit.SinkContract.Item;
import dev.weir.toolkit.text.ValueText;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Makes the items and error records that {@link SinkContract} writes, and reads them back from
 * rows.
 */
final class SampleItems {
  private SampleItems() {}

  /**
   * An {@link Item} that fails at its last field, after the others are written, if it is flagged.
   */
  record FailingItem(
      long id,
      String text,
      @Nullable String note,
      double ratio,
      boolean flag,
      BigDecimal amount,
      Instant at) {
    FailingItem(Item item) {
      this(
          item.id(), item.text(), item.note(), item.ratio(), item.flag(), item.amount(), item.at());
    }

    @Override
    public Instant at() {
      if (flag) {
        throw Errors.VALUE_INVALID.because("the record is flagged");
      }
      return at;
    }
  }

  static List<Item> items(long... ids) {
    return LongStream.of(ids)
        .mapToObj(id -> item(id, "text of " + id, id % 2 == 0 ? null : "note " + id))
        .toList();
  }

  static Item item(long id, String text, @Nullable String note) {
    Instant at = Instant.ofEpochSecond(1_700_000_000 + id);
    return new Item(id, text, note, id / 4.0, false, BigDecimal.valueOf(id, 2), at);
  }

  static Item extreme(long id, double ratio, String amount, String at) {
    return new Item(id, "text", "note", ratio, id > 0, new BigDecimal(amount), Instant.parse(at));
  }

  static Row fieldsOf(Item item) {
    return (Row) requireNonNull(Binder.plainValue(item));
  }

  static List<Item> itemsIn(Block block) {
    return asItems(IntStream.range(0, block.rowCount()).mapToObj(block::row)).toList();
  }

  static Stream<Item> asItems(Stream<Row> rows) {
    Read<Row> whole = new Read.OfObject<>(Type.ANY, row -> row, _ -> {});
    Decoder<Row, Item> decoder = Binder.decoder(whole, Shape.of(Item.class));
    return rows.map(decoder::decode);
  }

  static Row errorRecord(String id, byte[] original, @Nullable Row current) {
    return ErrorRows.toRow(
        new ErrorRecord(
            id,
            "payload-" + id,
            "test",
            "hash",
            Instant.parse("2023-11-14T22:13:20.123Z"),
            "check",
            null,
            Errors.CHECK_FAILED.code(),
            "The record failed a check",
            null,
            new ErrorRecord.Position(new Lane("orders", "0"), 7, 0, null),
            0,
            null,
            0,
            List.of(new Meta.Header("trace", original)),
            new ErrorRecord.Original(original, null, "json", Map.of()),
            current,
            false,
            null,
            false));
  }

  static List<String> keptVersions(Row errorRecord) {
    return Stream.of("id", "original", "current")
        .map(key -> ValueText.of(Objects.requireNonNullElse(errorRecord.get(key), "null")))
        .toList();
  }
}
