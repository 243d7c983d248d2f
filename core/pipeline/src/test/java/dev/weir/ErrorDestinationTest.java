package dev.weir;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.api.error.ErrorPolicy;
import dev.weir.api.report.ErrorRecord;
import dev.weir.api.report.ExitReport;
import dev.weir.api.source.Source;
import dev.weir.api.type.Field;
import dev.weir.api.type.Row;
import dev.weir.api.type.Type;
import dev.weir.engine.errors.ErrorTable;
import dev.weir.file.FileSource;
import dev.weir.testkit.MemorySource;
import dev.weir.testkit.ScriptedSink;
import dev.weir.testkit.SinkScript;
import java.util.List;
import java.util.Objects;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

final class ErrorDestinationTest extends PipelineFixture {
  private final ScriptedSink errors = new ScriptedSink();

  @Test
  @Tag("at-least-once")
  void recordThatTheDestinationRejectsIsKeptWholeInTheLocalFiles() {
    MemorySource source = itemSource(1);
    errors
        .columns(ErrorTable.STRUCT.fields().toArray(Field[]::new))
        .always(SinkScript.rejectBatchesWith(row -> row.get("child").equals(2L)));

    ExitReport report = finish(failingChildren(source, 3).errorsTo(errors));

    assertThat(report.counts().errors()).isEqualTo(3);
    assertThat(source.committed(0)).isEqualTo(1);
    assertThat(errors.column("current")).containsExactly("{\"id\":0}", "{\"id\":2}");
    assertThat(storedErrors()).hasSize(1);
    assertThat(storedErrors().getFirst().current()).isEqualTo(Row.of("id", 1L));
    assertThat(storedErrors().getFirst().original().value())
        .asString(UTF_8)
        .isEqualTo("{\"id\":0}");
    assertThat(log.removeLast()).contains("core.errors.nothing_delivered");
    assertThat(log).singleElement().asString().contains("their destination rejects");
  }

  @Test
  void recordThatDoesNotFitAColumnIsKeptInTheLocalFiles() {
    errors.columns(
        ErrorTable.STRUCT.fields().stream()
            .map(field -> field.name().equals("child") ? Field.of("child", Type.INT8) : field)
            .toArray(Field[]::new));

    finish(failingChildren(itemSource(1), 129).errorsTo(errors));

    assertThat(errors.rows()).hasSize(127);
    assertThat(storedErrors()).extracting(ErrorRecord::child).containsExactly(128, 129);
  }

  @Test
  void recordsStandAloneUntilOnePayloadsCopiesAreTooLarge() {
    String large = "{\"id\":0,\"padding\":\"" + "x".repeat(3 << 20) + "\"}";

    finish(failingChildren(MemorySource.of(large), 8).errorsTo(errors));

    assertThat(errors.column("original").stream().map(Objects::nonNull))
        .containsExactly(true, true, true, true, true, true, false, false);
  }

  @Test
  void tableThatLacksAColumnIsRefusedAtStart() {
    errors.columns(Field.of("id", Type.TEXT));

    ExitReport report = itemsToSink(itemSource(1)).errorsTo(errors).check();

    assertThat(report.failure().getMessage()).contains("core.schema.mismatch", "sink: errors");
  }

  @Test
  void sourceThatWouldReadTheErrorFilesIsRefused() {
    Pipeline<Item> pipeline = itemsToSink(FileSource.of(data.resolve("**/*.jsonl")));

    assertThatThrownBy(pipeline::start).hasMessageContaining("would read the error records");
    assertThatThrownBy(pipeline.errorsTo(errors)::start)
        .hasMessageContaining("would read the error records");
  }

  private Pipeline<Item> failingChildren(Source source, int children) {
    return pipeline(source, Item.class)
        .<Item>chain(
            (items, _) ->
                items
                    .<Item>flatMap(
                        (_, out) ->
                            LongStream.range(0, children).forEach(id -> out.emit(new Item(id))))
                    .tryMap(_ -> List.<Item>of().getFirst(), ErrorPolicy.TO_ERROR))
        .to(sink, Item.class);
  }
}
