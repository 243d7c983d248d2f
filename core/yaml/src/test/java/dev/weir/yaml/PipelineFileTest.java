package dev.weir.yaml;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.api.config.Default;
import dev.weir.api.error.ErrorField;
import dev.weir.api.error.ErrorPolicy;
import dev.weir.api.error.WeirException;
import dev.weir.api.report.ErrorRecord;
import dev.weir.api.report.ExitReport;
import dev.weir.api.tuning.RecoverySettings;
import java.nio.file.Path;
import java.time.Duration;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

final class PipelineFileTest extends YamlCase {
  private static final String SOURCE =
      """
      source:
        memory: { payloads: ['{"id": 1}', 'broken', '{"id": 2}'] }
      """;
  private static final String WHOLE = SOURCE + "sink: { capture: { id: out } }\n";

  record Order(long id) {}

  record Label(String text) {}

  @Test
  void nameAndFormatComeFromTheFilesNames() {
    PipelineFile file = read(WHOLE);

    assertThat(file.name()).isEqualTo("orders");
    assertThat(file.format().name()).isEqualTo("json");
    assertThat(file.sinks()).extracting(SinkEntry::name).containsExactly("sink");
  }

  @Test
  void fileNameThatIsNoPipelineNameAsksForOne() {
    PipelineFile.read(write("(1).yaml", WHOLE), defaults(), problems);

    assertThat(found()).containsExactly("null pipeline.name missing");
  }

  @Test
  void everyProblemIsReportedInOrder() {
    PipelineFile file =
        read(
            """
            pipeline:
              name: ../up
              threads: 0
            source: { memroy: {} }
            format: { lines: {}, on_error: ignore }
            steps: [{ filter: x }]
            sinks:
              errors: { capture: { id: a } }
              other: { when: x, capture: {} }
            errors:
              to: { file: { prefix: a/b } }
              limit: { ratio: 0.5 }
            checkpoint: { interval: 0s }
            recovery: { max_retries: -1 }
            retires: {}
            """);

    assertThat(found())
        .containsExactly(
            "2 pipeline.name invalid",
            "3 pipeline.threads invalid",
            "4 source.memroy invalid",
            "5 format.on_error invalid",
            "8 sinks.errors invalid",
            "9 sinks.other.capture.id missing",
            "11 errors.to.file.prefix invalid",
            "12 errors.limit.window missing",
            "13 checkpoint.interval invalid",
            "14 recovery.max_retries invalid",
            "15 retires invalid");
    assertThat(file.steps()).hasSize(1);
    assertThat(file.conditions()).containsOnlyKeys("other");
    assertThatThrownBy(file::source).isSameAs(problems.list().getFirst());
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          '# nothing' | the file is empty
          [a] | keys with values
          { a: [ } | not valid YAML
          { source: memory } | needs a sink
          { sink: { capture: { id: a } } } | needs a source
          { sorce: memory, sink: { capture: { id: a } } } | Did you mean source?
          { source: memory, sink: } | names no sink
          { source: memory, sink: { capture: { id: a }, clickhouse: {} } } | already a sink
          { source: memory, sink: { capture: { id: a } }, sinks: { b: { capture: { id: b } } } } | together
          { source: memory, sink: { capture: { id: a } }, steps: { filter: x } } | must be a list
          { source: { memory: { ending: dat } }, sink: { capture: { id: a } } } | which format
          { source: memory, sink: { capture: { id: a } }, errors: { limit: 5 } } | { count: N }
          { source: memory, sink: { capture: { id: a } }, errors: { limit: {} } } | one of count
          """)
  void oneMistakeIsOneProblem(String text, String message) {
    read(text);

    assertThat(onlyProblem()).contains(message);
  }

  @Test
  void missingFileIsOneProblem() {
    PipelineFile.read(folder.resolve("absent.yaml"), defaults(), problems);

    assertThat(onlyProblem()).contains("absent.yaml", "does not exist");
  }

  @Test
  void namedSinksKeepTheirOrderConditionAndPolicy() {
    PipelineFile file =
        read(
            SOURCE
                + """
                sinks:
                  z: { when: id > 1, on_error: skip, capture: { id: z } }
                  a: { capture: { id: a } }
                """);

    assertThat(file.sinks()).extracting(SinkEntry::name).containsExactly("z", "a");
    assertThat(file.sinks()).extracting(SinkEntry::onError).containsExactly(ErrorPolicy.SKIP, null);
    assertThat(file.sinks().getFirst().when().location().setting()).isEqualTo("sinks.z.when");
  }

  @Test
  void laterFileOverridesKeyByKey() {
    Defaults job = defaults().withFiniteRetries(3);
    Defaults global = job.overriddenBy(parse("recovery: { min_delay: 2s }"), problems);
    Defaults own = global.overriddenBy(parse("recovery: { max_retries: unlimited }"), problems);

    assertThat(global.finiteRecovery().maxRetries()).isEqualTo(3);
    assertThat(global.recovery().maxRetries()).isEqualTo(RecoverySettings.UNLIMITED);
    assertThat(own.finiteRecovery().maxRetries()).isEqualTo(RecoverySettings.UNLIMITED);
    assertThat(own.finiteRecovery().minDelay()).isEqualTo(Duration.ofSeconds(2));
  }

  @Test
  void chainFromJavaRunsBetweenTheFilesSourceAndSinks() {
    Path path =
        write("a.yaml", SOURCE + "sinks: { a: { capture: { id: a } }, b: { capture: { id: b } } }");

    ExitReport report =
        YamlPipeline.load(path, Order.class, defaults())
            .chain((orders, _) -> orders.filter(order -> order.id() > 1))
            .chain((orders, _) -> orders.map(order -> new Label("#" + order.id())), Label.class)
            .start()
            .await();

    assertThat(report.exitCode()).isZero();
    assertThat(TestConnectors.SINKS.get("a").column("text")).containsExactly("#2");
    assertThat(TestConnectors.SINKS.get("b").column("text")).containsExactly("#2");
    assertThat(folder.resolve("data/a/errors")).isNotEmptyDirectory();
  }

  @Test
  void javaPipelineRefusesStepsAndConditions() {
    Path path =
        write("a.yaml", SOURCE + "steps: [drop: a]\nsinks: { a: { when: b, capture: { id: a } } }");

    assertThatThrownBy(() -> YamlPipeline.load(path, Order.class))
        .isInstanceOfSatisfying(
            WeirException.class,
            first -> {
              assertThat(first.field(ErrorField.SETTING)).isEqualTo("steps[0]");
              assertThat(first.getSuppressed()[0]).hasMessageContaining("sinks.a.when");
            });
  }

  @Test
  void errorFilesGoWhereTheFileSays() {
    String text = WHOLE + "errors: { to: { file: { directory: rejected, prefix: bad } } }";

    assertThat(run(text).exitCode()).isZero();

    assertThat(folder.resolve("rejected")).isDirectoryContaining("glob:**/bad-*.jsonl");
    try (Stream<ErrorRecord> records = read(text).errorFiles().orElseThrow().read()) {
      assertThat(records).hasSize(1);
    }
  }

  @Test
  void anySinkTakesErrors() {
    run(WHOLE + "errors: { to: { capture: { id: bad } } }");

    assertThat(TestConnectors.SINKS.get("bad").column("code"))
        .containsExactly("record.decode.failed");
  }

  @Test
  void aSinkTakesBatchWithoutDeclaringIt() {
    run(
        """
        source: { memory: { payloads: ['{"id": 1}', x, y, '{"id": 2}'] } }
        sinks:
          one: { capture: { id: one, batch: { max_rows: 1 } } }
          all: { capture: { id: all, batch: { linger: 1h } } }
        errors: { to: { capture: { id: bad, batch: { max_rows: 1 } } } }
        """);

    assertThat(TestConnectors.SINKS.get("one").calls()).hasSize(2);
    assertThat(TestConnectors.SINKS.get("all").calls()).hasSize(1);
    assertThat(TestConnectors.SINKS.get("bad").calls()).hasSize(2);
  }

  @Test
  void anInvalidBatchIsReportedWithTheSinksOtherProblems() {
    read(SOURCE + "sink:\n  capture:\n    batch: { max_rows: 0 }");

    assertThat(found())
        .containsExactly("4 sink.capture.id missing", "5 sink.capture.batch.max_rows invalid");
  }

  @Test
  void aDefaultPathStartsAtTheFilesFolder() {
    record Keys(@Default("out") Path directory) {}

    assertThat(new SettingsBinder(problems).bind(parse("{}"), Keys.class))
        .isEqualTo(new Keys(folder.resolve("out")));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          errors: { to: discard } | 0
          errors: { to: discard, limit: none } | 0
          errors: { to: discard, limit: { count: 0 } } | 65
          errors: { to: discard, limit: { in_a_row: 1 } } | 65
          errors: { to: { discard: {} }, limit: { ratio: 0.9, window: 10 } } | 0
          errors: { default_policy: fail } | 65
          format: { on_error: fail } | 65
          format: { lines: {}, on_error: skip } | 0
          """)
  void policiesAndLimitsReachTheEngine(String section, int exitCode) {
    assertThat(run(WHOLE + section).exitCode()).isEqualTo(exitCode);
    assertThat(folder.resolve("data/orders/errors").toFile().list()).isNullOrEmpty();
  }

  private ExitReport run(String text) {
    return YamlPipeline.load(write("orders.yaml", text), Order.class, defaults()).start().await();
  }

  private PipelineFile read(String text) {
    return PipelineFile.read(write("orders.yaml", text), defaults(), problems);
  }
}
