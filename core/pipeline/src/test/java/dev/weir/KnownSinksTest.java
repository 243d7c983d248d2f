package dev.weir;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.api.chain.ChangeCondition;
import dev.weir.api.sink.Sink;
import dev.weir.api.sink.SinkConnection;
import dev.weir.api.sink.SinkContext;
import dev.weir.api.source.Rewindable;
import dev.weir.api.source.Source;
import dev.weir.api.source.SourceConnection;
import dev.weir.api.source.SourceContext;
import dev.weir.engine.plan.Mode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;

final class KnownSinksTest extends PipelineFixture {
  private record Place(String description) implements Sink {
    @Override
    public SinkConnection<?> connect(SinkContext context) {
      throw new UnsupportedOperationException();
    }
  }

  private interface Unconnected extends Source {
    @Override
    default SourceConnection connect(SourceContext context) {
      throw new UnsupportedOperationException();
    }

    @Override
    default boolean isFinite() {
      return true;
    }
  }

  private record Group(String description, String resumesFrom) implements Unconnected {}

  private record Database(List<String> tables) implements Unconnected, Rewindable {
    @Override
    public String description() {
      return String.join(",", tables);
    }

    @Override
    public boolean hasProgress(Path stateDirectory) {
      return true;
    }

    @Override
    public void rewind(Path stateDirectory) {
      throw new UnsupportedOperationException();
    }
  }

  @Test
  void aGroupOnlySaysWhereItResumes() {
    Source group = new Group("topic", "the group's offsets");
    admit(pipeline(group, Item.class).to(new Place("a"), Item.class));
    assertThat(log).isEmpty();

    admit(pipeline(group, Item.class).to(new Place("b"), Item.class));

    assertThat(log).singleElement().asString().contains("b is new", "the group's offsets");
    assertThatThrownBy(
            pipeline(group, Item.class).to(sink, Item.class).onNewSink(OnNewSink.START_OVER)::start)
        .hasMessageContaining("cannot read this source again");
  }

  @Test
  void aSinkIsNewToATableThatWentOnlyToOthersButNotToANewTable() {
    admit(mirror(List.of("orders", "items"), List.of("items")));
    admit(mirror(List.of("orders", "items", "stock"), List.of("items", "stock")));

    assertThatThrownBy(() -> admit(mirror(List.of("orders", "items"), List.of("items", "orders"))))
        .hasMessageContaining("second would lack");
  }

  @Test
  void progressWithNoRecordOfItsSinksIsReportedOnce() {
    admit(mirror(List.of("orders"), List.of()));
    admit(mirror(List.of("orders"), List.of()));

    assertThat(log).singleElement().asString().contains("not on record", "--from-start");
  }

  /** The sample is of the first mirror above, and is never made anew. */
  @Test
  void aRecordOfVersionOneStillTellsSinksApart() throws IOException {
    Path folder = Files.createDirectory(data.resolve("test"));
    Files.copy(Path.of("src/test/resources/sinks-format-1"), folder.resolve("sinks"));

    assertThatThrownBy(() -> admit(mirror(List.of("orders", "items"), List.of("orders"))))
        .hasMessageContaining("second would lack");
    admit(mirror(List.of("orders", "items"), List.of("items")));
  }

  private Pipeline<Item> mirror(List<String> tables, List<String> ofSecond) {
    ChangeCondition<Item> isOfSecond = (table, _) -> ofSecond.contains(table);
    return pipeline(new Database(tables), Item.class)
        .route("a", ChangeCondition.table("orders"), new Place("first"), Item.class)
        .route("b", isOfSecond, new Place("second"), Item.class);
  }

  private static void admit(Pipeline<Item> pipeline) {
    new KnownSinks(pipeline.plan(Mode.RUN), OnNewSink.FAIL).admit();
  }
}
