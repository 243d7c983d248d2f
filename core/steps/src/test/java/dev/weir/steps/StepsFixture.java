package dev.weir.steps;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.weir.api.error.WeirException;
import dev.weir.api.report.ErrorRecord;
import dev.weir.api.report.ExitReport;
import dev.weir.api.type.Row;
import dev.weir.api.type.Type;
import dev.weir.engine.errors.ErrorRows;
import dev.weir.testkit.MemorySource;
import dev.weir.testkit.ScriptedSink;
import dev.weir.yaml.Defaults;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Runs whole pipeline files. The first step is on line 2 of the file. */
@Timeout(60)
abstract class StepsFixture {
  @TempDir Path directory;
  final TestConnectors rig = new TestConnectors();
  final ScriptedSink sink = rig.sink("out");
  final ScriptedSink errorSink = new ScriptedSink();

  /** The file's sections after its steps. */
  String rest = "sink: { scripted: {} }";

  @BeforeEach
  void offerConnectors() {
    TestConnectors.CURRENT.set(rig);
  }

  /** Schemaless input: JSON, with single quotes for double ones. */
  void given(String... records) {
    rig.source = new MemorySource(1).add(0, json(records)).end();
  }

  void given(Type.Struct schema, Row... rows) {
    rig.format = new TypedRows(schema, List.of(rows));
    given(IntStream.range(0, rows.length).mapToObj(Integer::toString).toArray(String[]::new));
  }

  static List<String> json(String... records) {
    return Arrays.stream(records).map(text -> text.replace('\'', '"')).toList();
  }

  StepPipeline load(String steps) {
    String text =
        "steps:\n" + steps.indent(2) + rest + "\nsource: { memory: {} }\nformat: { given: {} }\n";
    try {
      Path file = Files.writeString(directory.resolve("pipeline.yaml"), text);
      return StepPipeline.load(file, Defaults.STANDARD.withDataDirectory(directory));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  ExitReport run(String steps) {
    return load(steps).pipeline().errorsTo(errorSink).start().await();
  }

  /** The rows of a run that ends well, as text, which also shows the order of their fields. */
  List<String> output(String steps) {
    assertThat(run(steps).failure()).isNull();
    return sink.rows().stream().map(Row::toString).toList();
  }

  List<ErrorRecord> errors() {
    return errorSink.rows().stream().map(ErrorRows::fromRow).toList();
  }

  List<WeirException> problems(String steps) {
    return withSuppressed(catchThrowableOfType(WeirException.class, () -> load(steps)));
  }

  static List<WeirException> withSuppressed(WeirException first) {
    assertThat(first).isNotNull();
    return Stream.concat(
            Stream.of(first), Arrays.stream(first.getSuppressed()).map(WeirException.class::cast))
        .toList();
  }
}
