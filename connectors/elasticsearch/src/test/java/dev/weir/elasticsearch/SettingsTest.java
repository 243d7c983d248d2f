package dev.weir.elasticsearch;

import static dev.weir.elasticsearch.OnServer.failureOf;
import static dev.weir.elasticsearch.OnServer.sink;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.api.error.Errors;
import dev.weir.api.error.WeirException;
import dev.weir.api.sink.Sink;
import dev.weir.api.type.Field;
import dev.weir.api.type.Type;
import dev.weir.steps.StepPipeline;
import dev.weir.testkit.TestContext;
import dev.weir.yaml.Defaults;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

final class SettingsTest {
  @TempDir private Path directory;

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          url: 'http://u:secret@host', index: a             | sink.opensearch.url
          url: ['http://a', 'b:9200'], index: a             | sink.opensearch.url
          url: 'http://a', index: Orders                    | sink.opensearch.index
          url: 'http://a', index: 'ev_{{type}}'             | Use index_from
          url: 'http://a', index: 'logs-%Y.%m'              | Use index_from
          url: 'http://a', index: 'logs-%{+yyyy.MM}'        | Use index_from
          url: 'http://a', index: a, index_from: b          | sink.opensearch.index_from
          url: 'http://a', index: a, id: 'a +'              | sink.opensearch.id
          url: 'http://a', index: a, id: string(meta.key)   | with a set step
          url: 'http://a', index: a, tls: { ca_file: a }    | sink.opensearch.tls
          url: 'http://a', index: a, user: u                | sink.opensearch.user
          """)
  void aWrongSettingIsNamedWhenTheFileIsLoaded(String settings, String shown) {
    WeirException refusal = failureOf(() -> load(settings));

    assertThat(refusal.descriptor()).isEqualTo(Errors.CONFIGURATION_INVALID);
    assertThat(refusal.render(true)).contains(shown).doesNotContain("secret");
  }

  @Test
  void anExpressionIsCheckedAgainstTheSchemaBeforeConnecting() {
    Sink sink = load("url: 'http://127.0.0.1', index: a, id: order_di");
    TestContext context =
        new TestContext(directory).withRecordType(Type.Struct.of(Field.of("order_id", Type.INT64)));

    WeirException refusal = failureOf(() -> sink.connect(context));

    assertThat(refusal.descriptor()).isEqualTo(Errors.SCHEMA_MISMATCH);
    assertThat(refusal.render(false)).contains("sink.opensearch.id", "order_id");
  }

  @ParameterizedTest
  @CsvSource({"'', false", "', id: k', true", "', id: k, action: create', false"})
  void aReplayIsToldWhetherDocumentsAreReplaced(String more, boolean replaces) {
    Sink sink = load("url: 'http://127.0.0.1', index: a" + more);

    try (var connection = sink.connect(new TestContext(directory))) {
      assertThat(connection.replacesByKey()).isEqualTo(replaces);
    }
  }

  @Test
  void recordsThatAreNoChangesNeedAnIndex() {
    Sink sink = load("url: 'http://127.0.0.1'");

    assertThat(failureOf(() -> sink.connect(new TestContext(directory))).descriptor())
        .isEqualTo(Errors.CONFIGURATION_MISSING);
  }

  private Sink load(String settings) {
    try {
      String yaml =
          "source: { file: { path: in.jsonl } }\nsink: { opensearch: { " + settings + " } }";
      Path file = Files.writeString(directory.resolve("test.yaml"), yaml);
      return StepPipeline.load(file, Defaults.STANDARD).file().sinks().getFirst().sink();
    } catch (IOException e) {
      throw new AssertionError(e);
    }
  }
}
