package dev.weir.api;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.api.config.Default;
import dev.weir.api.config.Setting;
import dev.weir.api.sink.RowSink;
import dev.weir.api.sink.SinkContext;
import dev.weir.api.sink.WriteResult;
import java.nio.file.Path;
import java.time.Month;
import java.util.Set;
import java.util.UUID;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

final class ConnectorIdentityTest {
  private record Store(
      String url, int port, Path folder, Secret password, @Default("1MiB") long maxRowSize)
      implements RowSink {
    @Override
    public Writer open(SinkContext context) {
      return (_, _) -> WriteResult.WRITTEN;
    }
  }

  private static Store store(String url, int port, Path folder) {
    return new Store(url, port, folder, Secret.of("hunter2"), 1);
  }

  private static final Path OUT = Path.of("out");
  private static final Set<String> PLACE = store("db://a/t", 1, OUT).destinations();

  @Test
  @Tag("safe-output")
  void namesHoldNoSecret() {
    Store store = store("db://me:hunter2@a/t?token=hunter2", 1, OUT);

    assertThat(store.description()).isEqualTo("store:out");
    assertThat(store.destinations()).singleElement().asString().doesNotContain("hunter2");
  }

  @Test
  void anotherPlaceIsAnotherDestination() {
    assertThat(store("db://b/t", 1, OUT).destinations()).isNotEqualTo(PLACE);
    assertThat(store("db://a/t?shard=2", 1, OUT).destinations()).isNotEqualTo(PLACE);
    assertThat(store("db://a/t", 2, OUT).destinations()).isNotEqualTo(PLACE);
    assertThat(store("db://a/t", 1, Path.of("other")).destinations()).isNotEqualTo(PLACE);
  }

  @Test
  void loginTuningAndTheSpellingOfAPathAreNoPlace() {
    Store same = new Store("db://me:x@a/t", 1, OUT.toAbsolutePath(), Secret.of("new"), 99);

    assertThat(same.destinations()).isEqualTo(PLACE);
  }

  @Test
  void recordWithItsOwnDescriptionIsIdentifiedByThat() {
    record Described(String description, String user) implements RowSink {
      @Override
      public Writer open(SinkContext context) {
        return (_, _) -> WriteResult.WRITTEN;
      }
    }

    assertThat(new Described("db:orders", "me").destinations()).containsExactly("db:orders");
  }

  @Test
  void lambdaIsNamedAfterTheClassThatHoldsIt() {
    RowSink sink = _ -> (_, _) -> WriteResult.WRITTEN;

    assertThat(sink.description()).isEqualTo("connectoridentitytest");
    assertThat(sink.destinations())
        .containsExactly(
            UUID.nameUUIDFromBytes("connectoridentitytest".getBytes(UTF_8)).toString());
  }

  private record Plain(
      String connection, @Setting(value = "", tuning = true) int pageSize, Month month)
      implements RowSink {
    @Override
    public Writer open(SinkContext context) {
      return (_, _) -> WriteResult.WRITTEN;
    }
  }

  @Test
  @Tag("safe-output")
  void secretInAPlainTextIsNotShown() {
    Plain sink = new Plain("Server=a;Password=hunter2", 1, Month.MAY);

    assertThat(sink.description() + sink.destinations()).doesNotContain("hunter2");
  }

  @Test
  void everySettingIsAPlaceUnlessItIsMarkedAsTuning() {
    assertThat(new Plain("a", 1, Month.MAY).destinations())
        .isEqualTo(new Plain("a", 2, Month.MAY).destinations())
        .isNotEqualTo(new Plain("a", 1, Month.JUNE).destinations());
  }
}
