package dev.weir.http;

import static dev.weir.http.Client.soon;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.Pipeline;
import dev.weir.RunningPipeline;
import dev.weir.api.chain.ChainFactory;
import dev.weir.api.chain.Collector;
import dev.weir.api.chain.Emitter;
import dev.weir.api.chain.StageLifecycle;
import dev.weir.api.error.ErrorPolicy;
import dev.weir.api.error.Errors;
import dev.weir.api.report.Status;
import dev.weir.api.type.Row;
import dev.weir.http.Client.Reply;
import dev.weir.json.Json;
import dev.weir.replay.ErrorFilter;
import dev.weir.replay.ReplayRequest;
import dev.weir.replay.StoredErrors;
import dev.weir.steps.StepPipeline;
import dev.weir.testkit.MemorySource;
import dev.weir.testkit.ScriptedSink;
import dev.weir.testkit.SinkScript;
import dev.weir.yaml.Defaults;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

final class MicroserviceTest {
  @TempDir Path data;

  private final Client client = new Client();

  @AutoClose private RunningPipeline running;

  record Item(long id) {}

  @Test
  @Tag("no-silent-drop")
  void statusSaysWhetherAllSomeOrNonePassed() throws IOException {
    startFile(
        """
        steps:
          - { name: positive, check: id > 0 }
          - { filter: id != 7 }
          - { name: share, set: { share: 100 / (id - 5) } }
        """);

    Reply all = client.post(ids(6, 7, 10));
    Reply some = client.post(ids(6, -1) + "oops\n" + ids(5));
    Reply none = client.post(ids(-1, 5));

    assertThat(List.of(all.status(), some.status(), none.status())).containsExactly(200, 207, 422);
    assertThat(all.records("share")).containsExactly(100L, 20L);
    assertThat(some.records("id")).containsExactly(6L);
    assertThat(some.errors("index")).containsExactly(1L, 2L, 3L);
    assertThat(some.errors("stage")).containsExactly("positive", "decode", "share");
    assertThat(some.errors("code")).startsWith("record.check.failed", "record.decode.failed");
    assertThat(some.errors("explanation")).doesNotContainNull();
    assertThat(some.errors("original")).containsExactly("{\"id\":-1}", "oops", "{\"id\":5}");
    assertThat(none.records("id")).isEmpty();
    running.close();
    assertThat(running.counts()).hasToString("read 9, written 3, filtered 1, skipped 0, errors 5");
    assertThat(data.resolve("service/errors")).doesNotExist();
  }

  @Test
  void aHeaderThatTheStepsCannotTakeFailsOnlyItsRequest() throws IOException {
    startFile(
        """
        format: { csv: { types: { id: int } } }
        steps: [{ set: { label: name + '!' } }]
        """);

    assertThat(client.post("id,other\n1,a\n2,b\n").errors("index")).containsExactly(0L, 1L);
    assertThat(client.post("name\na\n").status()).isEqualTo(422);
    assertThat(client.post("id,id,name\n1,1,a\n").status()).isLessThan(500);
    assertThat(client.post("name,id\n\"a\nb\",1\n").records("label")).containsExactly("a\nb!");
  }

  @Test
  @Tag("exact-values")
  void withNoFormatEachRequestSaysWhetherItIsCsv() throws IOException {
    startFile("steps: [{ cast: { id: int, price: decimal } }, { check: id > 0 }]");

    Reply csv = postCsv("id;price\n1;2\n0;3\n2;1.234\n");
    Reply json = client.post("{\"id\":3,\"price\":\"1.234\"}");

    assertThat(csv.records("id")).containsExactly(1L);
    assertThat(csv.errors("original")).containsExactly("0;3", "2;1.234");
    assertThat(json.text()).contains("\"records\":[{\"id\":3,\"price\":1.234}]");
    assertThat(postCsv("price,id\n1.234,4\n").records("id")).containsExactly(4L);
  }

  @Test
  @Tag("exact-values")
  void eachStoredErrorIsReplayedInTheFormatOfItsRequest() throws IOException {
    String ends =
        """
        source: { http: { listen: '%s', token: %s } }
        sink: { file: { path: '%s' } }
        """
            .formatted(client.address(), Client.TOKEN, data.resolve("out.jsonl"));
    running = Client.start(load(ends + "steps: [{ check: 'false' }]"));
    postCsv("id;price\n1;2\n2;1.234\n");
    client.post("{\"id\":3,\"price\":\"1.234\"}");
    postCsv("price,id\n1.234,4\n");
    running.close();

    try (StoredErrors errors =
        load(ends + "steps: [{ cast: { id: int, price: decimal } }]").storedErrors()) {
      assertThat(errors.list(ErrorFilter.ALL).map(error -> error.original().format()))
          .containsExactlyInAnyOrder("csv", "csv", "json", "csv");
      // Among semicolons, a point may still mark thousands.
      assertThat(errors.replay(ReplayRequest.of(ErrorFilter.ALL)).failedAgain()).isOne();
    }
    assertThat(Files.readAllLines(data.resolve("out.jsonl")))
        .containsExactlyInAnyOrder(
            "{\"id\":1,\"price\":2}", "{\"id\":3,\"price\":1.234}", "{\"price\":1.234,\"id\":4}");
  }

  @Test
  void aNamedFormatIsTheOnlyOne() throws IOException {
    startFile("format: { json: {} }");

    assertThat(postCsv("id\n1\n").status()).isEqualTo(415);
  }

  @Test
  void eachOfTwoHundredCallersGetsItsOwnRecordsBack() {
    running =
        Client.start(
            service(
                    (items, _) ->
                        items.<Item>flatMap(
                            (item, out) -> {
                              out.emit(item);
                              out.emit(new Item(-item.id()));
                            }))
                .threads(2));

    List<CompletableFuture<Reply>> replies =
        IntStream.range(0, 200)
            .mapToObj(n -> client.postLater(ids(n) + "bad " + n + "\n" + ids(n + 1_000)))
            .toList();

    for (long n = 0; n < replies.size(); n++) {
      Reply reply = replies.get((int) n).join();
      assertThat(reply.records("id")).containsExactly(n, -n, n + 1_000, -n - 1_000);
      assertThat(reply.errors("original")).containsExactly("bad " + n);
    }
  }

  @Test
  void aRequestOfSeveralBatchesComesBackWholeAndInOrder() {
    running = Client.start(service((items, _) -> items));
    long[] ids = LongStream.range(0, 25_000).toArray();

    assertThat(client.post(ids(ids)).records("id")).isEqualTo(LongStream.of(ids).boxed().toList());
  }

  @Test
  @Tag("bounded-memory")
  void aReplyThatOutgrowsTheMemoryIsRefusedAndItsRoomComesBack() {
    running =
        Client.start(
            service(
                    (items, _) ->
                        items.<Item>flatMap(
                            (item, out) ->
                                LongStream.range(0, item.id()).forEach(_ -> out.emit(item))))
                .memory(1 << 20));

    assertThat(client.post(ids(100_000)).status()).isEqualTo(413);
    soon().until(() -> client.post("bad\n".repeat(1_000)).status() == 413);

    soon().until(() -> client.post(ids(2)).status() == 200);
  }

  @Test
  void anOperatorThatThrowsFailsOnlyItsRecord() {
    running =
        Client.start(
            service(
                (items, _) ->
                    items
                        .map(item -> item.id() == 1 ? null : item)
                        .filter(item -> 1 / (item.id() - 2) < 5)
                        .inspect(item -> recurseIf(item.id() == 3))
                        .<Item>flatMap((item, out) -> out.emit(item.id() == 4 ? null : item))));

    Reply reply = client.post(ids(1, 2, 3, 4, 5));

    assertThat(reply.errors("stage"))
        .containsExactly("map-1", "filter-2", "inspect-3", "flat-map-4");
    assertThat(reply.records("id")).containsExactly(5L);
  }

  @Test
  void thePolicyFailEndsTheRequestAndNotTheService() {
    ScriptedSink sink =
        new ScriptedSink().always(SinkScript.rejectRows(row -> row.containsValue(2L)));
    running =
        Client.start(
            source()
                .chain((items, _) -> items.tryFilter(item -> 1 / item.id() < 5, ErrorPolicy.FAIL))
                .to(sink, Item.class, ErrorPolicy.FAIL));

    Reply inStage = client.post(ids(0, 9));
    Reply inSink = client.post(ids(2));

    assertThat(List.of(inStage.status(), inSink.status())).containsOnly(422);
    assertThat(inSink.json().get("code")).isEqualTo("record.sink.rejected");
    assertThat(client.post(ids(1)).status()).isEqualTo(200);
    assertThat(sink.column("id")).containsExactly(1L);
    running.stop();
    assertThat(running.await().exitCode()).isZero();
  }

  @Test
  void whatAStageHoldsOfAFailedRequestNeverReachesTheNextCaller() {
    running = Client.start(service((items, _) -> items.<Item>through(Hoarder::new)));

    assertThat(client.post(ids(1, 0)).status()).isEqualTo(500);
    assertThat(client.post(ids(2)).records("id")).containsExactly(2L);
  }

  @Test
  @Tag("outage-is-not-bad-data")
  void aStagesOutageIsUnavailabilityThatEndsByItself() {
    AtomicBoolean down = new AtomicBoolean(true);
    running =
        Client.start(
            service(
                (items, _) ->
                    items.tryMap(
                        item -> {
                          if (down.getAndSet(false)) {
                            throw Errors.CONNECTION_FAILED.because("the lookup is down");
                          }
                          return item;
                        })));

    assertThat(client.post(ids(1)).status()).isEqualTo(503);

    soon().until(() -> client.post(ids(1)).status() == 200);
    assertThat(running.status()).isEqualTo(Status.RUNNING);
    assertThat(running.counts().errors()).isZero();
  }

  @Test
  @Tag("one-bad-row")
  void aRowThatTheSinkRejectsGoesBackToItsCaller() {
    ScriptedSink sink =
        new ScriptedSink().always(SinkScript.rejectBatchesWith(row -> row.containsValue(2L)));
    running = Client.start(source().to(sink, Item.class).errorsToOrigin());

    Reply reply = client.post(ids(1, 2, 3));

    assertThat(reply.status()).isEqualTo(207);
    assertThat(reply.errors("index")).containsExactly(1L);
    assertThat(reply.errors("code")).containsExactly("record.sink.rejected");
    assertThat(client.post(ids(2)).status()).isEqualTo(422);
    assertThat(sink.column("id")).containsExactly(1L, 3L);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          file: { path: a.jsonl } | stdout  | to: { origin: {} }  | origin needs the http source
          file: { path: a.jsonl } | respond | to: { discard: {} } | respond needs the http source
          http: { listen: 'a:1', token: t } | stdout  | to: { respond: {} } | by origin
          http: { listen: 'a:1', token: t } | respond | limit: { count: 5 } | stop the service
          http: { listen: '0.0.0.0:1', token: t } | respond | to: { http: { url: 'http://localhost:1' } } | would read
          """)
  void aFileThatCannotWorkIsRefusedWithItsLine(
      String source, String sink, String errors, String reason) throws IOException {
    Path file =
        Files.writeString(
            data.resolve("bad.yaml"),
            "source: { %s }\nsink: { %s: {} }\nerrors: { %s }".formatted(source, sink, errors));

    assertThatThrownBy(() -> StepPipeline.load(file, Defaults.STANDARD))
        .hasMessageContainingAll("core.configuration.invalid", "line: ", reason);
  }

  @Test
  void originWithAnotherSourceIsRefusedInJavaToo() {
    Pipeline<Row> pipeline =
        Pipeline.named("other")
            .from(new MemorySource(1), Json.lines(Row.class))
            .to(new ScriptedSink(), Row.class)
            .errorsToOrigin()
            .dataDirectory(data);

    assertThatThrownBy(pipeline::start).hasMessageContaining("origin needs the http source");
  }

  private static int recurseIf(boolean deep) {
    return deep ? recurseIf(true) + 1 : 0;
  }

  private Reply postCsv(String body) {
    return Client.send(client.request(body).header("Content-Type", "text/csv; charset=utf-8"));
  }

  private void startFile(String middle) throws IOException {
    String text =
        """
        source: { http: { listen: '%s', token: %s } }
        sink: { respond: {} }
        errors: { to: { origin: {} } }
        """
            .formatted(client.address(), Client.TOKEN);
    running = Client.start(load(text + middle));
  }

  private Pipeline<?> load(String text) throws IOException {
    Path file = Files.writeString(data.resolve("service.yaml"), text);
    return StepPipeline.load(file, Defaults.STANDARD.withDataDirectory(data)).pipeline();
  }

  private Pipeline<Item> source() {
    return Pipeline.named("service")
        .from(new HttpSource(client.settings().build()), Json.lines(Item.class))
        .dataDirectory(data);
  }

  private Pipeline<Item> service(ChainFactory<Item, Item> chain) {
    return source().chain(chain).respond(Item.class).errorsToOrigin();
  }

  private static String ids(long... ids) {
    return LongStream.of(ids).mapToObj(id -> "{\"id\":" + id + "}\n").collect(joining());
  }

  /** Holds records until the flush, which fails if it has an id of zero. */
  private static final class Hoarder implements Collector<Item>, StageLifecycle {
    private final List<Item> held = new ArrayList<>();
    private final Emitter<Item> out;

    Hoarder(Emitter<Item> out) {
      this.out = out;
    }

    @Override
    public void collect(Item item) {
      held.add(item);
    }

    @Override
    public void flush() {
      if (held.contains(new Item(0))) {
        throw new IllegalStateException();
      }
      held.forEach(out::emit);
      held.clear();
    }
  }
}
