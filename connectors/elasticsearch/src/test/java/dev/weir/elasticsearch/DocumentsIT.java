package dev.weir.elasticsearch;

import static dev.weir.elasticsearch.OnServer.deliver;
import static dev.weir.elasticsearch.OnServer.drive;
import static dev.weir.elasticsearch.OnServer.failureOf;
import static dev.weir.elasticsearch.OnServer.sink;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.Pipeline;
import dev.weir.api.error.ErrorPolicy;
import dev.weir.api.error.Errors;
import dev.weir.api.error.FailureClass;
import dev.weir.api.error.WeirException;
import dev.weir.api.report.ExitReport;
import dev.weir.api.sink.Batching;
import dev.weir.api.source.Change;
import dev.weir.api.tuning.ErrorLimit;
import dev.weir.api.type.Row;
import dev.weir.elasticsearch.ElasticsearchSettings.Action;
import dev.weir.json.Json;
import dev.weir.testkit.DrivenSink;
import dev.weir.testkit.MemorySource;
import dev.weir.testkit.ScriptedSink;
import dev.weir.testservers.SearchServer;
import dev.weir.testservers.SearchServer.Product;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;
import tools.jackson.databind.JsonNode;

@ParameterizedClass
@EnumSource(Product.class)
final class DocumentsIT {
  private final OnServer on;

  DocumentsIT(Product product) {
    on = new OnServer(SearchServer.shared(product));
  }

  @Test
  void storedIdsAreFoundBeforeARefresh() {
    List<Row> rows = List.of(Row.of("id", 1L), Row.of("id", 2L));

    try (DrivenSink<Row> sink = drive(on.settings().id(row -> row.get("id")))) {
      assertThat(sink.mayOverwrite(rows)).isEmpty();
      assertThat(sink.deliver(rows.subList(1, 2))).isEmpty();
      assertThat(sink.mayOverwrite(rows)).containsExactly(1);
    }
  }

  @Test
  void idsAndIndexesComeFromTheRowAndStayText() {
    String awkward = "a\"}}\n{\"delete\":{ é/?";
    var settings =
        ElasticsearchSettings.builder()
            .url(on.server().url())
            .indexFrom(row -> on.index() + row.get("to"))
            .id(row -> row.get("_id"));

    try (DrivenSink<Row> sink = drive(settings)) {
      for (Row bad :
          List.of(
              Row.of("_id", "", "to", ""),
              Row.of("_id", "é".repeat(257), "to", ""),
              Row.of("_id", "\ud800", "to", ""),
              Row.of("_id", null, "to", ""),
              Row.of("_id", "a", "to", "*"),
              Row.of("_id", "a", "to", "Upper"))) {
        assertThat(failureOf(() -> sink.add(bad)).failureClass()).isEqualTo(FailureClass.RECORD);
      }
      List<Row> rows =
          List.of(
              Row.of("_id", 7L, "to", "+é"),
              Row.of("_id", awkward, "to", "", "n", 1L),
              Row.of("_id", awkward, "to", "", "n", 2L));
      assertThat(sink.deliver(rows)).isEmpty();
    }

    assertThat(on.ids()).containsExactly(awkward);
    assertThat(on.documents()).containsExactly(Row.of("to", "", "n", 2L));
    assertThat(new OnServer(on.server(), on.index() + "%2B%C3%A9").ids()).containsExactly("7");
  }

  @Test
  void aDataStreamTakesCreatesAndRefusesTheRestWithoutBlamingRecords() {
    on.call(
        "PUT",
        "/_index_template/" + on.index(),
        "{'index_patterns': ['%s*'], 'data_stream': {}}".formatted(on.index()));
    Instant at = Instant.parse("2024-01-31T12:00:00.123456Z");
    var settings = on.settings().timestamp(row -> row.get("at"));

    assertThat(deliver(settings, Row.of("at", at), Row.of("n", 1L))).containsOnlyKeys(1);
    settings.id(row -> row.get("id"));
    Row first = Row.of("id", "a", "at", at, "n", 1L);
    assertThat(failureOf(() -> deliver(settings, first)).descriptor())
        .isEqualTo(ElasticsearchErrors.WRITE_REFUSED);
    assertThat(deliver(settings.action(Action.CREATE), first, first.with("n", 2L))).isEmpty();

    assertThat(on.documents()).map(row -> row.get("n")).containsExactlyInAnyOrder(null, 1L);
    assertThat(on.documents()).allMatch(row -> at.toString().equals(row.get("@timestamp")));
    assertThat(on.server().hits(on.index()).getFirst().get("_index").asString()).startsWith(".ds-");
  }

  @Test
  @Tag("one-bad-row")
  void whatDoesNotFitTheMappingIsRejectedAlone() {
    on.call("PUT", "/_ingest/pipeline/passes", "{'processors': []}");
    for (String pipeline : List.of("_none", "passes")) {
      OnServer each = new OnServer(on.server());
      each.create(
          """
          {'settings': {'index.default_pipeline': '%s'},
           'mappings': {'properties': {'n': {'type': 'long'}, 'word': {'type': 'keyword'},
             'closed': {'type': 'object', 'dynamic': 'strict'}}}}"""
              .formatted(pipeline));

      Map<Integer, WeirException> rejected =
          deliver(
              each.settings(),
              Row.of("n", "private"),
              Row.of("mixed", List.of(1L, "private")),
              Row.of("n", 1L),
              Row.of("word", "private".repeat(5_000)),
              Row.of("closed", Row.of("other", 1L)));

      assertThat(rejected).containsOnlyKeys(0, 1, 3, 4);
      assertThat(rejected.values())
          .allMatch(failure -> failure.descriptor().equals(Errors.SINK_REJECTED))
          .noneMatch(failure -> failure.render(true).contains("private"));
      assertThat(each.documents()).containsExactly(Row.of("n", 1L));
    }
  }

  @Test
  @Tag("one-bad-row")
  void aBatchOverTheServersLimitGoesInParts() {
    on.create("{'mappings': {'enabled': false}}");
    Row large = Row.of("text", "x".repeat(3 << 20));

    assertThat(deliver(on.settings(), large, Row.of("text", "x".repeat(5 << 20)), large))
        .containsOnlyKeys(1);
    assertThat(on.server().count(on.index())).isEqualTo(2);
  }

  @Test
  @Tag("exact-values")
  void aNewIndexCutsNoNumberShort() {
    try (DrivenSink<Row> sink = drive(on.settings())) {
      Row whole = Row.of("price", Row.of("net", 10L), "count", 1L);
      Row fraction = Row.of("price", Row.of("net", new BigDecimal("16777217.25")));
      assertThat(sink.deliver(List.of(whole, fraction))).isEmpty();
      assertThat(sink.deliver(List.of(Row.of("count", 1.5), Row.of("later", 0.1))))
          .containsOnlyKeys(0);
    }

    on.call("POST", "/" + on.index() + "/_refresh", "");
    String sum = "{'aggs': {'total': {'sum': {'field': 'price.net'}}}}";
    JsonNode reply = on.call("POST", "/" + on.index() + "/_search", sum);
    assertThat(reply.at("/aggregations/total/value").asDouble()).isEqualTo(16777227.25);
    assertThat(on.properties().at("/later/type").asString()).isEqualTo("double");
  }

  @Test
  @Tag("exact-values")
  void aTemplateDecidesTheMappingAndAFractionForItsWholeNumberIsRejected() {
    on.call(
        "PUT",
        "/_template/" + on.index(),
        """
        {'index_patterns': ['other', '%s*'], 'mappings': {'properties': {
          'a': {'properties': {'n': {'type': 'integer'}}},
          'loose': {'type': 'long', 'coerce': true}}}}"""
            .formatted(on.index()));

    Map<Integer, WeirException> rejected =
        deliver(
            on.settings(),
            Row.of("a", List.of(Row.of("n", 1L), Row.of("n", 1.5))),
            Row.of("a.n", "2.5"),
            Row.of("a", Row.of("n", new BigDecimal("3.00")), "loose", 1.5, "other", 0.5));

    assertThat(rejected).containsOnlyKeys(0, 1);
    assertThat(rejected.values()).allMatch(failure -> failure.getMessage().contains("a.n"));
    assertThat(on.properties().at("/other/type").asString()).isEqualTo("float");
  }

  @Test
  @Tag("exact-values")
  void aFractionIsRejectedForAFieldThatAnEarlierRowHasJustMadeAWholeNumber() {
    on.create("");

    try (DrivenSink<Row> sink = OnServer.drive(on.settings())) {
      assertThat(sink.deliver(List.of(Row.of("a", 1L)))).isEmpty();
      assertThat(
              sink.deliver(
                  List.of(
                      Row.of("a", 1.5),
                      Row.of("b", Row.of("n", 1L)),
                      Row.of("b", Row.of("n", "2.5")),
                      Row.of("c", 0.5),
                      Row.of("c", 1L))))
          .containsOnlyKeys(0, 2);
    }
    assertThat(on.documents()).hasSize(4);
  }

  @Test
  void anIndexThatMapsNothingCostsAFewRequestsHoweverManyFieldsCome() throws IOException {
    on.create("{'mappings': {'dynamic': false}}");
    Row[] rows =
        IntStream.range(0, 100)
            .mapToObj(n -> Row.of("k".repeat(1_000) + n, 0.5))
            .toArray(Row[]::new);

    try (BulkProxy proxy = new BulkProxy(on.server())) {
      assertThat(deliver(on.settings().url(proxy.url()), rows)).isEmpty();
      assertThat(proxy.bulkRequests).hasSizeLessThan(10);
    }
    assertThat(on.documents()).hasSize(100);
  }

  @Test
  void serverlessCreatesIndexesWithAndWithoutATemplate() throws IOException {
    OnServer templated = new OnServer(on.server());
    on.call(
        "PUT",
        "/_index_template/" + templated.index(),
        "{'index_patterns': ['%s*']}".formatted(templated.index()));

    try (BulkProxy proxy = new BulkProxy(on.server())) {
      proxy.isServerless = true;
      assertThat(deliver(on.settings().url(proxy.url()), Row.of("n", 0.5))).isEmpty();
      assertThat(deliver(templated.settings().url(proxy.url()), Row.of("n", 0.5))).isEmpty();
    }

    assertThat(on.properties().at("/n/type").asString()).isEqualTo("double");
    assertThat(templated.properties().at("/n/type").asString()).isEqualTo("float");
  }

  @Test
  @Tag("at-least-once")
  void failedRecordsOfAnyShapeAddNothingToTheMapping(@TempDir Path data) {
    List<String> payloads = new ArrayList<>(List.of("{\"2024-01-01\": 1}", "no JSON"));
    for (int i = 0; i < 1_100; i++) {
      payloads.add("{\"field%d\": 1, \"value\": %s}".formatted(i, i % 2 == 0 ? "{\"a\": 1}" : "1"));
    }

    ExitReport report =
        Pipeline.named("shapes")
            .from(new MemorySource(1).add(0, payloads).end(), Json.lines(Row.class))
            .chain(
                (rows, _) ->
                    rows.<Row>tryMap(
                        row -> {
                          throw Errors.CHECK_FAILED
                              .because("all fail")
                              .within(row.names().asList().getFirst());
                        },
                        ErrorPolicy.TO_ERROR))
            .to(new ScriptedSink(), Row.class)
            .errorsTo(sink(on.settings()))
            .errorLimit(ErrorLimit.NONE)
            .dataDirectory(data)
            .start()
            .await();

    assertThat(report.counts().errors()).isEqualTo(payloads.size());
    assertThat(on.documents())
        .hasSameSizeAs(payloads)
        .anyMatch(error -> "{\"field7\":1,\"value\":1}".equals(error.get("current")));
    assertThat(on.properties().propertyNames()).hasSizeLessThan(18);
    assertThat(on.properties().findValues("properties")).isEmpty();
  }

  @Test
  @Tag("at-least-once")
  void aChangeStreamIsMirroredAlsoWhenAPartOfItComesAgain(@TempDir Path data) {
    var settings =
        ElasticsearchSettings.builder()
            .url(on.server().url())
            .indexes(Map.of("pairs", on.index() + "-pairs"))
            .batch(new Batching(40, 1 << 20, Duration.ofSeconds(1)));
    for (int from : new int[] {0, 50}) {
      Random random = new Random(1);
      MemorySource source = new MemorySource(1);
      Map<Long, Row> expected = new HashMap<>();
      for (long step = 0; step < 200; step++) {
        long id = random.nextInt(step < 100 ? 30 : 15);
        Row row = Row.of("id", id, "step", step);
        Change.Operation operation =
            step == 100
                ? Change.Operation.TRUNCATE
                : step % 3 == 0 ? Change.Operation.DELETE : Change.Operation.UPDATE;
        switch (operation) {
          case TRUNCATE -> expected.clear();
          case DELETE -> expected.remove(id);
          default -> expected.put(id, row);
        }
        Row key = step == 100 ? Row.of() : Row.of("id", id);
        if (step >= from) {
          source.addChange(
              new Change(operation, "public." + on.index(), key, step / 10),
              operation.hasRow() ? Json.text(row) : null);
        }
      }
      Row pair = Row.of("a", "x", "b", 1L);
      source.addChange(new Change(Change.Operation.TRUNCATE, "pairs", Row.of(), 20), null);
      source.addChange(new Change(Change.Operation.INSERT, "pairs", pair, 20), Json.text(pair));

      ExitReport report =
          Pipeline.named("mirror")
              .from(source.end(), Json.lines(Row.class))
              .to(sink(settings), Row.class)
              .dataDirectory(data)
              .start()
              .await();

      assertThat((Throwable) report.failure()).isNull();
      assertThat(report.counts().errors()).isZero();
      assertThat(on.documents())
          .isNotEmpty()
          .containsExactlyInAnyOrderElementsOf(expected.values());
      assertThat(new OnServer(on.server(), on.index() + "-pairs").ids())
          .containsExactly("[\"x\",1]");
    }
  }
}
