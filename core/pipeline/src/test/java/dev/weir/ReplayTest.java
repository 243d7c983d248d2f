package dev.weir;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.weir.api.ConnectorContext;
import dev.weir.api.error.ErrorPolicy;
import dev.weir.api.error.Errors;
import dev.weir.api.error.WeirException;
import dev.weir.api.format.Decoding;
import dev.weir.api.format.Format;
import dev.weir.api.format.FormatReader;
import dev.weir.api.format.InputSchema;
import dev.weir.api.report.ErrorRecord;
import dev.weir.api.sink.WriteResult;
import dev.weir.api.source.Lane;
import dev.weir.api.source.Meta;
import dev.weir.api.source.Payload;
import dev.weir.api.source.Rereadable;
import dev.weir.api.source.Source;
import dev.weir.api.source.SourceConnection;
import dev.weir.api.source.SourceContext;
import dev.weir.api.tuning.ErrorLimit;
import dev.weir.api.type.Row;
import dev.weir.engine.replay.Replayed;
import dev.weir.replay.ErrorFilter;
import dev.weir.replay.ErrorGroup;
import dev.weir.replay.ErrorPage;
import dev.weir.replay.ErrorSummary;
import dev.weir.replay.ReplayErrors;
import dev.weir.replay.ReplayReport;
import dev.weir.replay.ReplayRequest;
import dev.weir.replay.ReplayWarning;
import dev.weir.replay.StoredErrors;
import dev.weir.testkit.MemorySource;
import dev.weir.testkit.ScriptedSink;
import dev.weir.testkit.SinkScript;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

final class ReplayTest extends PipelineFixture {
  private final ScriptedSink other = new ScriptedSink();
  private final Set<Object> bad = ConcurrentHashMap.newKeySet();

  @Test
  @Tag("at-least-once")
  void deliveredRecordsLeaveTheListAndTheOthersStayOnceWithTheirNewCause() {
    bad.addAll(List.of(2L, 5L, 7L));
    finish(checked(itemSource(10)));
    List<String> ids = listed().stream().map(ErrorRecord::id).toList();
    bad.removeAll(List.of(2L, 5L));
    sink.always(SinkScript.rejectRows(hasId(5)));

    ReplayReport report = replay(checked(itemSource(10)), ReplayRequest.ALL);

    assertThat(List.of(report.resolved(), report.failedAgain(), report.written()))
        .containsExactly(1L, 2L, 1L);
    assertThat(listed())
        .extracting(ErrorRecord::id, ErrorRecord::stage, ErrorRecord::replays)
        .containsExactlyInAnyOrder(tuple(ids.get(1), "sink", 1), tuple(ids.get(2), "check", 1));
    assertThat(replay(checked(itemSource(10)), ReplayRequest.ALL).failure().descriptor())
        .isEqualTo(ReplayErrors.NOTHING_RESOLVED);

    bad.clear();
    sink.always(SinkScript.ACCEPT);
    assertThat(replay(checked(itemSource(10)), ReplayRequest.ALL).exitCode()).isZero();
    assertThat(sink.column("id")).containsExactlyInAnyOrderElementsOf(ids(0, 10));
    assertThat(listed()).isEmpty();
  }

  @Test
  void dryRunWritesAndResolvesNothing() {
    bad.addAll(List.of(1L, 2L));
    finish(checked(itemSource(3)));
    bad.remove(1L);

    ReplayReport report = replay(checked(itemSource(3)), ReplayRequest.ALL.withDryRun(true));

    assertThat(List.of(report.resolved(), report.failedAgain())).containsExactly(1L, 1L);
    assertThat(sink.column("id")).containsExactly(0L);
    assertThat(listed()).extracting(ErrorRecord::replays).containsExactly(0, 0);
  }

  @Test
  void rowThatTheSinkRejectsUnderThePolicySkipIsNotDelivered() {
    bad.addAll(List.of(1L, 2L));
    finish(checked(itemSource(3)));
    sink.always(SinkScript.rejectRows(hasId(1)));

    ReplayReport report =
        replay(
            pipeline(itemSource(0), Item.class).to(sink, Item.class, ErrorPolicy.SKIP),
            ReplayRequest.ALL);

    assertThat(List.of(report.delivered(), report.filtered())).containsExactly(1L, 1L);
  }

  @Test
  void recordThatOneSinkRejectedGoesToThatSinkAlone() {
    Supplier<Pipeline<Item>> both =
        () ->
            pipeline(itemSource(3), Item.class)
                .route("first", _ -> true, sink, Item.class)
                .route("second", _ -> true, other, Item.class);
    other.next(SinkScript.rejectRows(hasId(1)));
    finish(both.get());

    replay(both.get(), ReplayRequest.ALL);

    assertThat(sink.column("id")).containsExactly(0L, 1L, 2L);
    assertThat(other.column("id")).containsExactly(0L, 2L, 1L);
  }

  @Test
  void changedFanOutIsRefusedBeforeAnythingIsWrittenUnlessForced() {
    bad.add(1L);
    finish(fannedOut("pair"));
    bad.clear();
    List<ReplayWarning> told = new ArrayList<>();

    ReplayReport refused = replay(fannedOut("other"), ReplayRequest.ALL.withOnWarning(told::add));

    assertThat(refused.failure().descriptor()).isEqualTo(ReplayErrors.UNSAFE);
    assertThat(told).extracting(ReplayWarning::kind).containsExactly(ReplayWarning.Kind.SIBLINGS);
    assertThat(sink.column("id")).containsExactly(0L);

    replay(fannedOut("other"), ReplayRequest.ALL.withForce(true));
    assertThat(sink.column("id")).containsExactly(0L, 0L, 1L);
    assertThat(listed()).isEmpty();
  }

  @Test
  void childrenOfARecordThatHasWaitedForItsTwinAreToldFromThoseOfTheTwin() {
    Pipeline<Item> pipeline =
        pipeline(MemorySource.of("{\"id\":1}", "[{\"id\":2},{\"id\":11}]"), Item.class)
            .chain(
                (items, _) ->
                    items
                        .dedupe(item -> item.id() % 10, 10, ErrorPolicy.FAIL)
                        .tryFlatMap(item -> List.of(new Item(0), item), ErrorPolicy.FAIL))
            .to(sink, Item.class);
    sink.always(SinkScript.rejectRows(hasId(0).negate()));
    finish(pipeline);
    assertThat(listed())
        .extracting(each -> each.lineage().path())
        .containsExactly(List.of(0, 2), List.of(0, 2), List.of(1, 2));
    sink.always(SinkScript.ACCEPT);

    replay(pipeline, ReplayRequest.ALL);

    assertThat(sink.column("id")).containsExactly(0L, 0L, 0L, 1L, 2L, 11L);
  }

  @Test
  void recordsWithoutALineageReplayByTheirChild() throws IOException {
    bad.add(1L);
    finish(fannedOut("pair"));
    try (Stream<Path> files = Files.list(data.resolve("test/errors"))) {
      Path file = files.findFirst().orElseThrow();
      Files.writeString(file, Files.readString(file).replaceFirst("\"lineage\":\\{.*?},", ""));
    }
    assertThat(listed()).extracting(ErrorRecord::lineage).containsOnlyNulls();
    bad.clear();

    replay(fannedOut("pair"), ReplayRequest.ALL);

    assertThat(sink.column("id")).containsExactly(0L, 1L);
  }

  @Test
  @Tag("at-least-once")
  void batchWhoseOutcomeIsUnknownIsSentAgainWithItsToken() {
    bad.addAll(List.of(1L, 2L));
    finish(checked(itemSource(3)));
    bad.clear();
    sink.next(
        call -> {
          call.store(call.rows());
          throw Errors.PERMISSION_DENIED.because("the replay ends here");
        });
    assertThat(replay(checked(itemSource(3)), ReplayRequest.ALL).left()).isEqualTo(2);
    bad.add(3L);
    finish(checked(new MemorySource(2).add(1, items(3, 4)).end()));
    bad.clear();

    ReplayReport report = replay(checked(itemSource(3)), ReplayRequest.ALL);

    assertThat(report.warnings())
        .extracting(ReplayWarning::kind)
        .containsExactly(ReplayWarning.Kind.INTERRUPTED);
    assertThat(sink.column("id")).containsExactly(0L, 1L, 2L, 3L);
    assertThat(listed()).isEmpty();
  }

  @ParameterizedTest(name = "at the record {0}")
  @ValueSource(longs = {2_500, 5_000})
  @Tag("at-least-once")
  void interruptEndsAReplayWithEachRecordEitherDeliveredOrListed(long at) {
    int count = 7_500;
    bad.addAll(ids(0, count));
    // The payloads of the two lanes share their offsets.
    MemorySource lanes =
        new MemorySource(2).add(0, items(0, 2_000)).add(1, items(2_000, count)).end();
    finish(checked(lanes).errorLimit(ErrorLimit.NONE));
    bad.clear();
    Thread caller = Thread.currentThread();
    Pipeline<Item> interrupting =
        pipeline(itemSource(0), Item.class)
            .chain(
                (items, _) ->
                    items.map(
                        item -> {
                          if (item.id() == at) {
                            caller.interrupt();
                          }
                          return item;
                        }))
            .to(sink, Item.class);

    ReplayReport report = replay(interrupting, ReplayRequest.ALL);

    assertThat(Thread.interrupted()).isTrue();
    assertThat(report.failure()).isNull();
    assertThat(sink.column("id")).hasSize((int) report.resolved());
    assertThat(listed()).hasSize((int) report.left());
    assertThat(replay(checked(itemSource(0)), ReplayRequest.ALL).warnings()).isEmpty();
    assertThat(sink.column("id")).isEqualTo(ids(0, count));
  }

  @Test
  void replayThatIsStoppedBeforeItsBatchHasBegunLeavesNoWarningOfDuplicates() {
    bad.add(1L);
    finish(checked(itemSource(2)));
    bad.clear();
    Decoding<Item> stopping = new Decoding<>(new Stopping(Thread.currentThread()), Item.class);

    ReplayReport stopped =
        replay(
            Pipeline.named("test")
                .from(itemSource(0), stopping)
                .dataDirectory(data)
                .to(sink, Item.class),
            ReplayRequest.ALL);

    assertThat(Thread.interrupted()).isTrue();
    assertThat(stopped.failure()).isNull();
    assertThat(replay(checked(itemSource(0)), ReplayRequest.ALL).warnings()).isEmpty();
    assertThat(sink.column("id")).containsExactly(0L, 1L);
  }

  @Test
  void sharedOriginalIsFoundWhateverTheRecordsAreCalledOrSay() {
    String decoy = "\"original\":null,\"original\":{";
    MemorySource source =
        new MemorySource(1)
            .add(
                0,
                null,
                "{\"original\":{\"id\":1}}".getBytes(UTF_8),
                List.of(new Meta.Header("original", decoy.getBytes(UTF_8))))
            .end();
    finish(
        pipeline(source, Row.class)
            .chain(
                (rows, _) ->
                    rows.tryFlatMap(row -> List.of(row, row, row), ErrorPolicy.FAIL)
                        .<Row>tryMap(
                            _ -> {
                              throw new IllegalArgumentException(decoy);
                            },
                            ErrorPolicy.TO_ERROR)
                        .named("original"))
            .to(sink, Row.class));

    assertThat(listed())
        .hasSize(3)
        .extracting(each -> new String(each.original().value(), UTF_8))
        .containsOnly("{\"original\":{\"id\":1}}");
  }

  @Test
  void replayAndPurgeWorkWhileThePipelineRuns() {
    MemorySource source = new MemorySource(1).add(0, items(0, 4));
    bad.addAll(List.of(1L, 2L, 5L));
    try (RunningPipeline running = checked(source).start();
        StoredErrors errors = checked(source).storedErrors()) {
      eventually(() -> source.committed(0) == 4);
      bad.remove(1L);
      assertThat(errors.replay(ReplayRequest.ALL).resolved()).isEqualTo(1);
      assertThat(errors.purge(ErrorFilter.ALL)).isEqualTo(1);
      source.add(0, items(4, 6)).end();
      assertThat(running.await().exitCode()).isZero();

      assertThat(errors.list(ErrorFilter.ALL))
          .extracting(each -> each.position().offset())
          .containsExactly(5L);
      assertThat(sink.column("id")).containsExactlyInAnyOrder(0L, 1L, 3L, 4L);
      errors.purge(ErrorFilter.ALL);
      assertThat(storedErrors()).as("the files of a pipeline that has ended").isEmpty();
      assertThat(errors.count(ErrorFilter.ALL)).isZero();
    }
  }

  @Test
  void secondReplayIsRefusedWhileOneIsUnderWay() {
    bad.add(1L);
    finish(checked(itemSource(2)));
    bad.clear();
    List<String> codes = new ArrayList<>();
    sink.next(
        call -> {
          try {
            replay(checked(itemSource(2)), ReplayRequest.ALL);
          } catch (WeirException e) {
            codes.add(e.code());
          }
          call.store(call.rows());
          return WriteResult.WRITTEN;
        });

    replay(checked(itemSource(2)), ReplayRequest.ALL);

    assertThat(codes).containsExactly(Errors.STATE_LOCKED.code());
    assertThat(sink.column("id")).containsExactly(0L, 1L);
  }

  @Test
  void pagesGroupsAndFiltersSeeEachRecordOnceAndFollowTheFiles() {
    Supplier<Source> source =
        () -> new MemorySource(1).add(0, items(0, 5)).add(0, List.of("{")).end();
    bad.addAll(ids(0, 5));
    try (StoredErrors errors = checked(source.get()).storedErrors()) {
      assertThat(errors.summary(ErrorFilter.ALL).total()).isZero();
      finish(checked(source.get()));
      finish(checked(source.get()));

      ErrorSummary summary = errors.summary(ErrorFilter.ALL);
      assertThat(summary.groups())
          .extracting(ErrorGroup::stage, ErrorGroup::count)
          .containsExactly(tuple("check", 5L), tuple("decode", 1L));
      ErrorGroup checks = summary.groups().getFirst();
      ErrorPage page = errors.page(checks.filter(), ErrorPage.Order.NEWEST_FIRST, 1, 2);
      assertThat(page.total()).isEqualTo(5);
      assertThat(page.records())
          .extracting(each -> each.position().offset())
          .containsExactly(3L, 2L);
      assertThat(errors.count(checks.filter().withTime(checks.first(), null))).isEqualTo(5);
      assertThat(errors.count(checks.filter().withTime(null, checks.first()))).isZero();
      assertThat(errors.count(ErrorFilter.ALL.withPipelineHash("other"))).isZero();

      errors.purge(ErrorFilter.ALL.withIds(Set.of(checks.example().id())));
      assertThat(errors.find(checks.example().id())).isEmpty();
      assertThat(errors.count(ErrorFilter.ALL)).isEqualTo(5);
      finish(checked(source.get()));
      assertThat(errors.find(checks.example().id()))
          .as("a purged record that fails anew")
          .isPresent();
    }
  }

  @Test
  void sourceOfChangesGivesThePresentRowInPlaceOfTheOldOne() {
    bad.addAll(List.of(1L, 2L));
    finish(checked(itemSource(3)));
    bad.clear();

    ReplayReport report = replay(checked(new Rereading()), ReplayRequest.ALL);

    assertThat(report.resolved()).isEqualTo(2);
    assertThat(sink.column("id")).containsExactly(0L, 100L);
  }

  /** Makes each payload wait for its schema, and interrupts the replay that has polled one. */
  private record Stopping(Thread caller) implements Format, FormatReader<Object> {
    @Override
    public InputSchema<Object> begin(Payload payload) {
      if (payload instanceof Replayed) {
        caller.interrupt();
      }
      return null;
    }

    @Override
    public FormatReader<?> open(List<String> topics, ConnectorContext context) {
      return this;
    }

    @Override
    public String name() {
      return "json";
    }

    @Override
    public List<InputSchema<Object>> expectedSchemas() {
      return List.of();
    }

    @Override
    public Object cursor() {
      return this;
    }

    @Override
    public void end() {}
  }

  /** Has a newer row for the offset 1, and none for any other. */
  private static final class Rereading implements Source, Rereadable, Rereadable.CurrentRows {
    private record Newer(Lane lane, long offset, ByteBuffer value) implements Payload {}

    @Override
    public Payload current(Payload failed) {
      return failed.offset() == 1
          ? new Newer(failed.lane(), 9, ByteBuffer.wrap("{\"id\":100}".getBytes(UTF_8)))
          : null;
    }

    @Override
    public CurrentRows openCurrentRows(ConnectorContext context) {
      return this;
    }

    @Override
    public List<String> tables() {
      return List.of();
    }

    @Override
    public void close() {}

    @Override
    public SourceConnection connect(SourceContext context) {
      throw new AssertionError("A replay leaves the source alone");
    }

    @Override
    public boolean isFinite() {
      return false;
    }

    @Override
    public String description() {
      return "rereading";
    }
  }

  private Pipeline<Item> checked(Source source) {
    return pipeline(source, Item.class)
        .chain((items, _) -> items.tryMap(this::check, ErrorPolicy.TO_ERROR).named("check"))
        .to(sink, Item.class);
  }

  private Pipeline<Item> fannedOut(String name) {
    return pipeline(itemSource(1), Item.class)
        .chain(
            (items, _) ->
                items
                    .tryFlatMap(_ -> List.of(new Item(0), new Item(1)), ErrorPolicy.FAIL)
                    .named(name)
                    .tryMap(this::check, ErrorPolicy.TO_ERROR))
        .to(sink, Item.class);
  }

  private Item check(Item item) {
    if (bad.contains(item.id())) {
      throw new IllegalArgumentException("bad");
    }
    return item;
  }

  private List<ErrorRecord> listed() {
    try (StoredErrors errors = checked(itemSource(0)).storedErrors()) {
      return errors.list(ErrorFilter.ALL).toList();
    }
  }

  private static ReplayReport replay(Pipeline<?> pipeline, ReplayRequest request) {
    try (StoredErrors errors = pipeline.storedErrors()) {
      return errors.replay(request);
    }
  }
}
