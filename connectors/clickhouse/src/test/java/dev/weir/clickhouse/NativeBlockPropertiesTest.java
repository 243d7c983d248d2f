package dev.weir.clickhouse;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.api.error.WeirException;
import dev.weir.api.sink.Block;
import dev.weir.api.type.Row;
import dev.weir.api.type.Type;
import dev.weir.binding.Binder;
import dev.weir.binding.Encoder;
import dev.weir.binding.Shape;
import java.util.List;
import java.util.stream.IntStream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.Tuple;

/** Rollback, sealing, reuse and slicing, in any order. The server checks the bytes elsewhere. */
final class NativeBlockPropertiesTest {
  private static final String UNWRITABLE = "\uD800";
  private static final NativeTable TABLE =
      NativeTable.of(
          new TableDefinition(
              List.of(
                  new TableDefinition.Entry("text", "Nullable(String)", false),
                  new TableDefinition.Entry("lists", "Array(Array(LowCardinality(String)))", false),
                  new TableDefinition.Entry("map", "Map(String, Nullable(String))", false)),
              "MergeTree",
              ""),
          Type.Struct.OPEN,
          ClickHouseSettings.builder().url("http://127.0.0.1").table("t").build(),
          null);

  @Property(seed = "1", tries = 100)
  void blocksHoldExactlyTheRowsThatWereEnded(@ForAll("batches") List<List<Row>> batches) {
    Encoder<Row, NativeBlock> encoder = Binder.encoders(Shape.of(Row.class), TABLE).get();
    for (List<Row> batch : batches) {
      List<Row> kept = batch.stream().filter(row -> !row.toString().contains(UNWRITABLE)).toList();
      batch.forEach(row -> add(encoder, row));
      if (!kept.isEmpty()) {
        NativeBlock block = encoder.builder().seal();
        Block reversed =
            block.slice(IntStream.range(0, kept.size()).map(i -> kept.size() - 1 - i).toArray());

        assertThat(rowsOf(block)).isEqualTo(kept);
        block.release();
        assertThat(rowsOf(reversed)).isEqualTo(kept.reversed());
      }
    }
  }

  @Provide
  Arbitrary<List<List<Row>>> batches() {
    Arbitrary<String> text =
        Arbitraries.frequencyOf(
            Tuple.of(30, Arbitraries.strings().withChars("abé").ofMaxLength(200)),
            Tuple.of(1, Arbitraries.just(UNWRITABLE)));
    return Combinators.combine(
            text.injectNull(0.2),
            text.list().ofMaxSize(6).list().ofMaxSize(3),
            Arbitraries.maps(text, text.injectNull(0.2)).ofMaxSize(3),
            Arbitraries.of("text", "lists", "map", "none"))
        .as(
            (one, lists, map, absent) ->
                Row.of("text", one, "lists", lists, "map", map).without(absent))
        .list()
        .ofMaxSize(100)
        .list()
        .ofMaxSize(4);
  }

  private static void add(Encoder<Row, NativeBlock> encoder, Row row) {
    try {
      encoder.encode(row);
      encoder.builder().endRow();
    } catch (WeirException e) {
      encoder.builder().discardRow();
    }
  }

  private static List<Row> rowsOf(Block block) {
    return IntStream.range(0, block.rowCount()).mapToObj(block::row).toList();
  }
}
