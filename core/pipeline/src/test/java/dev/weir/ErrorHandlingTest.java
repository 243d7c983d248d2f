package dev.weir;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.weir.api.error.ErrorField;
import dev.weir.api.error.ErrorPolicy;
import dev.weir.api.report.ErrorRecord;
import dev.weir.api.report.ExitReport;
import dev.weir.api.report.Status;
import dev.weir.api.sink.Batching;
import dev.weir.api.sink.Sink;
import dev.weir.api.source.Meta;
import dev.weir.api.tuning.CheckpointSettings;
import dev.weir.api.tuning.ErrorContent;
import dev.weir.api.tuning.ErrorLimit;
import dev.weir.api.type.Field;
import dev.weir.api.type.Row;
import dev.weir.api.type.Type;
import dev.weir.file.FileSource;
import dev.weir.json.Json;
import dev.weir.testkit.MemorySource;
import dev.weir.testkit.ScriptedSink;
import dev.weir.testkit.SinkScript;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

final class ErrorHandlingTest extends PipelineFixture {
  private static final String BAD = "not json";
  private static final CheckpointSettings COMMIT_AT_THE_END =
      CheckpointSettings.DEFAULT.withInterval(Duration.ofHours(1));

  private final MemorySource secondIsBad = MemorySource.of("{\"id\":0}", BAD, "{\"id\":2}");

  @Test
  void undecodablePayloadIsKeptWithAllThatCameWithIt() throws IOException {
    byte[] binary = {0, -1, 7};
    MemorySource source =
        new MemorySource(1)
            .add(0, items(0, 1))
            .add(
                0,
                "key".getBytes(UTF_8),
                binary,
                List.of(new Meta.Header("trace", binary), new Meta.Header("trace", null)))
            .end();

    ExitReport report = finish(itemsToSink(source));

    assertThat(report.exitCode()).isZero();
    assertThat(report.toString()).contains("errors 1", data.resolve("test/errors").toString());
    assertThat(source.committed(0)).isEqualTo(2);
    ErrorRecord error = storedErrors().getFirst();
    assertThat(error.stage()).isEqualTo("decode");
    assertThat(error.code()).isEqualTo("record.decode.failed");
    assertThat(error.position().offset()).isEqualTo(1);
    assertThat(error.original().value()).isEqualTo(binary);
    assertThat(error.original().key()).asString(UTF_8).isEqualTo("key");
    assertThat(error.headers()).extracting(Meta.Header::value).containsExactly(binary, null);
    assertThat(
            PosixFilePermissions.toString(Files.getPosixFilePermissions(errorFiles().getFirst())))
        .isEqualTo("rw-------");
  }

  @Test
  void failuresOfOnePayloadShareOneOriginalAndKeepTheirIds() throws IOException {
    for (int run = 0; run < 2; run++) {
      finish(explodingPipeline());
    }

    List<ErrorRecord> errors = storedErrors();
    assertThat(errors).extracting(ErrorRecord::child).containsExactly(2, 3, 2, 3);
    assertThat(errors)
        .extracting(ErrorRecord::current)
        .startsWith(Row.of("id", 1L), Row.of("id", 2L));
    assertThat(errors)
        .allSatisfy(
            error -> assertThat(error.original().value()).asString(UTF_8).isEqualTo("{\"id\":0}"));
    assertThat(errors.stream().map(ErrorRecord::id).distinct()).hasSize(2);
    assertThat(Files.readString(errorFiles().getFirst())).containsOnlyOnce("{\\\"id\\\":0}");
  }

  @ParameterizedTest
  @CsvSource({"ORIGINAL,true,false", "CURRENT,false,true", "BOTH,true,true"})
  void contentSaysWhichVersionsAreKept(ErrorContent content, boolean original, boolean current) {
    finish(explodingPipeline().errorContent(content));

    assertThat(storedErrors().getFirst().original() != null).isEqualTo(original);
    assertThat(storedErrors().getFirst().current() != null).isEqualTo(current);
  }

  @ParameterizedTest
  @EnumSource(ErrorContent.class)
  void childThatASinkRejectsKeepsTheVersionsThatAreAskedFor(ErrorContent content) {
    finish(rejectingSecondChild(null).errorContent(content));

    ErrorRecord error = storedErrors().getFirst();
    assertThat(error.child()).isEqualTo(2);
    assertThat(error.original() == null ? null : new String(error.original().value(), UTF_8))
        .isEqualTo(content == ErrorContent.CURRENT ? null : "{\"id\":0}");
    assertThat(error.current())
        .isEqualTo(content == ErrorContent.ORIGINAL ? null : Row.of("id", 8L));
    assertThat(sink.column("id")).containsExactly(7L, 9L);
  }

  @ParameterizedTest(name = "the sink's {0} and the pipeline's {1}")
  @CsvSource({
    ",SKIP,FINISHED,0,1",
    ",FAIL,FAILED,0,0",
    "TO_ERROR,FAIL,FINISHED,1,0",
    "SKIP,TO_ERROR,FINISHED,0,1",
    "FAIL,SKIP,FAILED,0,0"
  })
  void rejectedChildFollowsTheSinksPolicyAndElseThePipelines(
      ErrorPolicy own, ErrorPolicy usual, Status status, int errors, long skipped) {
    ExitReport report = finish(rejectingSecondChild(own).defaultErrorPolicy(usual));

    assertThat(report.status()).isEqualTo(status);
    assertThat(storedErrors()).hasSize(errors);
    assertThat(report.counts().skipped()).isEqualTo(skipped);
  }

  @Test
  void undecodablePayloadKeepsItsOriginalWhateverTheContent() {
    finish(itemsToSink(secondIsBad).errorContent(ErrorContent.CURRENT));

    assertThat(storedErrors().getFirst().original().value()).asString(UTF_8).isEqualTo(BAD);
  }

  @Test
  void errorFileIsReadableAfterACrashInMidWrite() throws IOException {
    finish(itemsToSink(MemorySource.of(BAD)));
    Files.writeString(
        errorFiles().getFirst(), "{\"format_version\":1,\"id\":\"to", StandardOpenOption.APPEND);

    finish(itemsToSink(secondIsBad));

    assertThat(storedErrors())
        .extracting(error -> error.position().offset())
        .containsExactly(0L, 1L);
  }

  @Test
  void errorFileOfFormatOneOpens() throws IOException {
    Path folder = Files.createDirectories(data.resolve("test/errors"));
    try (InputStream sample = getClass().getResourceAsStream("/errors-format-1.jsonl")) {
      Files.copy(sample, folder.resolve("errors-20270102T030000000Z.jsonl"));
    }

    assertThat(storedErrors())
        .extracting(
            ErrorRecord::stage,
            ErrorRecord::child,
            error -> new String(error.original().value(), UTF_8))
        .containsExactly(tuple("check", 2, "{\"id\":0}"), tuple("check", 3, "{\"id\":0}"));
  }

  @Test
  @Tag("no-silent-drop")
  void skipCountsTheRecordAndKeepsNothing() {
    ExitReport report = finish(itemsToSink(secondIsBad).defaultErrorPolicy(ErrorPolicy.SKIP));

    assertThat(report.counts()).hasToString("read 3, written 2, filtered 0, skipped 1, errors 0");
    assertThat(storedErrors()).isEmpty();
  }

  @Test
  @Tag("at-least-once")
  void failStopsAtTheRecordAndWinsOverThePipelinesPolicy() {
    ExitReport report =
        finish(
            Pipeline.named("test")
                .from(secondIsBad, Json.lines(Item.class), ErrorPolicy.FAIL)
                .to(sink, Item.class)
                .defaultErrorPolicy(ErrorPolicy.SKIP)
                .dataDirectory(data));

    assertThat(report.status()).isEqualTo(Status.FAILED);
    assertThat(report.exitCode()).isEqualTo(65);
    assertThat(report.failure().render(false))
        .startsWith("ERROR record.decode.failed: ")
        .contains("  stage: decode\n", "  offset: 1\n");
    assertThat(sink.column("id")).containsExactly(0L);
    assertThat(secondIsBad.committed(0)).isEqualTo(1);
  }

  @Test
  void unknownFieldUnderFailStopsAtItsRecord() {
    MemorySource source = MemorySource.of("{\"id\":0}", "{\"id\":1,\"odd\":1}", "{\"id\":2}");
    sink.columns(Field.of("id", Type.INT64));

    ExitReport report = finish(pipeline(source, Row.class).to(sink, Row.class, ErrorPolicy.FAIL));

    assertThat(report.failure().field(ErrorField.OFFSET)).isEqualTo("1");
    assertThat(source.committed(0)).isEqualTo(1);
  }

  @Test
  @Tag("at-least-once")
  void laterFileIsNotCommittedAheadOfAnEarlierOne(@TempDir Path input) throws IOException {
    Files.write(input.resolve("a.jsonl"), items(0, 3));
    Files.write(input.resolve("b.jsonl"), items(10, 12));
    sink.batching(new Batching(100, 1 << 20, Duration.ofHours(1)))
        .next(SinkScript.rejectRows(hasId(1)));
    Pipeline<Item> pipeline =
        pipeline(FileSource.of(input), Item.class).to(sink, Item.class, ErrorPolicy.FAIL);

    assertThat(finish(pipeline).status()).isEqualTo(Status.FAILED);
    assertThat(finish(pipeline).status()).isEqualTo(Status.FINISHED);

    assertThat(sink.column("id")).endsWith(1L, 2L, 10L, 11L);
  }

  @Test
  void tombstoneIsCountedAndIsNoError() {
    MemorySource source = new MemorySource(1).add(0, Arrays.asList(null, "{\"id\":1}")).end();

    assertThat(finish(itemsToSink(source)).counts())
        .hasToString("read 2, written 1, filtered 1, skipped 0, errors 0");
  }

  @Test
  @Tag("exact-values")
  void valueThatDoesNotFitItsColumnSparesItsSiblings() {
    sink.columns(Field.of("id", Type.INT8));

    finish(itemsToSink(MemorySource.of("{\"id\":127}", "{\"id\":128}", "{\"id\":-128}")));

    assertThat(sink.column("id")).containsExactly(127L, -128L);
    assertThat(storedErrors())
        .extracting(ErrorRecord::code, ErrorRecord::sink, ErrorRecord::field)
        .containsExactly(tuple("record.value.invalid", "sink", "id"));
  }

  @Test
  @Tag("one-bad-row")
  void rejectedRowIsTracedToItsPayloadAndTheRestIsWrittenOnce() {
    sink.always(SinkScript.rejectBatchesWith(hasId(137)));

    finish(itemsToSink(itemSource(300)));

    assertThat(sink.column("id")).hasSize(299).doesNotHaveDuplicates();
    assertThat(storedErrors())
        .extracting(ErrorRecord::code, error -> error.position().offset(), ErrorRecord::current)
        .containsExactly(tuple("record.sink.rejected", 137L, Row.of("id", 137L)));
  }

  @Test
  @Tag("at-least-once")
  void rejectedRowUnderFailIsNotCommitted() {
    MemorySource source = itemSource(300);
    sink.always(SinkScript.rejectRows(hasId(137)));

    ExitReport report = finish(pipeline(source, Item.class).to(sink, Item.class, ErrorPolicy.FAIL));

    assertThat(report.failure().field(ErrorField.OFFSET)).isEqualTo("137");
    assertThat(source.committed(0)).isEqualTo(137);
  }

  @Test
  @Tag("safe-output")
  void bugFailsThePipelineAndLeavesItsTraceInAPrivateFile() throws IOException {
    MemorySource source = itemSource(10);
    Function<Item, Item> buggy =
        item -> {
          if (item.id() == 4) {
            throw new IllegalStateException("customer Ada");
          }
          return item;
        };

    ExitReport report =
        finish(
            pipeline(source, Item.class)
                .<Item>chain((items, _) -> items.map(buggy).named("enrich"))
                .to(sink, Item.class));

    assertThat(report.exitCode()).isEqualTo(70);
    assertThat(report.failure().render(true))
        .contains("stage: enrich", "<redacted>")
        .doesNotContain("Ada");
    Path trace = Path.of(report.failure().field(ErrorField.TRACE));
    assertThat(trace).content().contains("customer Ada");
    assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(trace)))
        .isEqualTo("rw-------");
    assertThat(source.committed(0)).isEqualTo(4);
    assertThat(storedErrors()).isEmpty();
  }

  @Test
  @Tag("at-least-once")
  void nothingIsCommittedPastABadRecordWhileTheDestinationIsDown() {
    ScriptedSink errors = new ScriptedSink().always(SinkScript.UNREACHABLE);

    try (RunningPipeline running = itemsToSink(secondIsBad.batchSize(1)).errorsTo(errors).start()) {
      eventually(() -> errors.calls().size() > 5 && secondIsBad.committed(0) == 1);
      assertThat(running.status()).isEqualTo(Status.RECOVERING);
      errors.always(SinkScript.ACCEPT);

      assertThat(running.await().status()).isEqualTo(Status.FINISHED);
    }
    assertThat(errors.column("stage")).containsExactly("decode");
  }

  @Test
  void fullErrorFilesStopThePipeline() {
    Sink small =
        new ErrorFiles(ErrorFiles.settings(data.resolve("small")).maxTotalSize(10).build()).sink();

    ExitReport report = finish(itemsToSink(secondIsBad).errorsTo(small));

    assertThat(report.failure().code()).isEqualTo("storage.capacity.exhausted");
    assertThat(secondIsBad.committed(0)).isLessThanOrEqualTo(1);
  }

  @Test
  void discardCountsErrorsAndStoresNone() {
    assertThat(finish(itemsToSink(secondIsBad).discardErrors()).counts().errors()).isEqualTo(1);
    assertThat(storedErrors()).isEmpty();
  }

  @Test
  void runThatDeliversOnlyErrorsCommitsAndExits65() {
    MemorySource source = MemorySource.of(BAD, BAD);

    ExitReport report = finish(itemsToSink(source));

    assertThat(report.status()).isEqualTo(Status.FINISHED);
    assertThat(report.exitCode()).isEqualTo(65);
    assertThat(source.committed(0)).isEqualTo(2);
  }

  @Test
  void thousandBadPayloadsInARowStopThePipeline() {
    MemorySource source =
        new MemorySource(1)
            .add(0, Collections.nCopies(999, BAD))
            .add(0, items(0, 1))
            .add(0, Collections.nCopies(5_000, BAD))
            .end();

    Pipeline<Item> pipeline = itemsToSink(source).checkpoint(COMMIT_AT_THE_END);

    ExitReport report = finish(pipeline);

    assertThat(report.failure().code()).isEqualTo("core.errors.limit_exceeded");
    assertThat(storedErrors()).hasSize(1_999);
    assertThat(source.committed(0)).isEqualTo(1_000);
    assertThat(finish(pipeline).status()).isEqualTo(Status.FAILED);
    assertThat(source.committed(0)).isEqualTo(1_000);
  }

  @Test
  void payloadWithAGoodRecordBreaksTheRun() {
    ExitReport report = finish(explodingPipeline().errorLimit(ErrorLimit.inARow(1)));

    assertThat(report.exitCode()).isZero();
  }

  @Test
  void rowsThatTheSinkRejectsCountTowardsTheLimit() {
    MemorySource source = itemSource(50).batchSize(5);
    sink.always(SinkScript.rejectRows(_ -> true));

    ExitReport report =
        finish(itemsToSink(source).errorLimit(ErrorLimit.inARow(12)).checkpoint(COMMIT_AT_THE_END));

    assertThat(report.failure().code()).isEqualTo("core.errors.limit_exceeded");
    assertThat(source.committed(0)).isZero();
  }

  @Test
  void strictLimitKeepsTheRecordAndGoesNoFurther() {
    ExitReport report = finish(itemsToSink(secondIsBad).errorLimit(ErrorLimit.count(0)));

    assertThat(report.exitCode()).isEqualTo(65);
    assertThat(storedErrors()).hasSize(1);
    assertThat(sink.column("id")).containsExactly(0L);
    assertThat(secondIsBad.committed(0)).isEqualTo(1);
  }

  @ParameterizedTest
  @CsvSource({"10,FINISHED", "9,FAILED"})
  void ratioLimitLooksAtASlidingWindow(int badEvery, Status expected) {
    List<String> payloads =
        IntStream.range(0, 200).mapToObj(i -> i % badEvery == 0 ? BAD : "{\"id\":1}").toList();

    ExitReport report =
        finish(
            itemsToSink(new MemorySource(1).add(0, payloads).end())
                .errorLimit(ErrorLimit.ratio(0.1, 50)));

    assertThat(report.status()).isEqualTo(expected);
  }

  /** One payload with three children, of which the last two fail. */
  private Pipeline<Item> rejectingSecondChild(ErrorPolicy policy) {
    sink.always(SinkScript.rejectRows(hasId(8)));
    Pipeline<Item> children =
        pipeline(itemSource(1), Item.class)
            .<Item>chain(
                (items, _) ->
                    items.flatMap(
                        (_, out) -> LongStream.range(7, 10).forEach(id -> out.emit(new Item(id)))));
    return policy == null ? children.to(sink, Item.class) : children.to(sink, Item.class, policy);
  }

  private Pipeline<Item> explodingPipeline() {
    return pipeline(itemSource(1), Item.class)
        .<Item>chain(
            (items, _) ->
                items
                    .<Item>flatMap(
                        (_, out) -> LongStream.range(0, 3).forEach(id -> out.emit(new Item(id))))
                    .tryMap(item -> List.of(item).get((int) item.id()), ErrorPolicy.TO_ERROR)
                    .named("check"))
        .to(sink, Item.class);
  }

  private List<Path> errorFiles() throws IOException {
    try (Stream<Path> files = Files.list(data.resolve("test/errors"))) {
      return files.sorted().toList();
    }
  }
}
