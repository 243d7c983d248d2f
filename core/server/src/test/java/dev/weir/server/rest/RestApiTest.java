package dev.weir.server.rest;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.api.Secret;
import dev.weir.api.type.Row;
import dev.weir.server.ServerFixture;
import dev.weir.server.VaultSink.Vault;
import dev.weir.server.supervisor.PipelineSupervisor;
import java.io.IOException;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

final class RestApiTest extends ServerFixture {
  private static final String CHECK = "steps: [ { name: positive, check: id > 0 } ]\n";

  @Test
  void documentHasJustTheRoutesAndTheirParameters() {
    startServer();
    Row document = get("/openapi.json");
    List<String> documented = new ArrayList<>();
    ((Row) document.get("paths"))
        .forEach(
            (path, item) ->
                ((Row) item)
                    .forEach(
                        (method, operation) ->
                            documented.add(
                                method.toUpperCase(Locale.ROOT)
                                    + path
                                    + queryOf((Row) operation, document))));

    assertThat(routes())
        .map(route -> route.method() + route.path() + new TreeSet<>(route.parameters()))
        .containsExactlyInAnyOrderElementsOf(documented);
  }

  @Test
  @Tag("safe-output")
  void withoutTheTokenNothingIsShownOrChanged() {
    define("orders", "");
    startServer();
    awaitStatus("orders", "running");
    List<String[]> attempts =
        List.of(
            new String[] {"Origin", "https://other.example"},
            new String[] {"Authorization", "Bearer " + TOKEN + "x"},
            new String[] {"Authorization", "Bearer"},
            new String[] {"Authorization", "Basic " + TOKEN},
            new String[] {"Cookie", "token=" + TOKEN});

    for (ApiRoute route : routes()) {
      String path = RestApi.ROOT + route.path().replaceAll("\\{\\w+}", "orders");
      for (String[] headers : attempts) {
        assertRefused(send(route.method(), path, "", headers));
      }
      assertRefused(send("OPTIONS", path, "", attempts.getFirst()));
    }

    assertRefused(open("/api/v1/no-such-path"));
    assertRefused(open("/api/v1/pipelines?token=" + TOKEN));
    assertThat(get("/pipelines/orders")).containsEntry("status", "running");
  }

  @Test
  void staticFilesNeedNoTokenAndComeUnderAStrictPolicy() {
    startServer();

    HttpResponse<String> page = open("/");

    assertThat(page.body()).contains("<title>");
    assertThat(page.headers().firstValue("Content-Security-Policy").orElseThrow())
        .contains("default-src 'none'", "frame-ancestors 'none'")
        .doesNotContain("unsafe", "*");
    assertThat(List.of("/../openapi.yaml", "/%2e%2e/console/index.html", "/RestApi.class", "/x.js"))
        .allMatch(path -> open(path).statusCode() == 404);
    assertThat(server.signInUrl()).isEqualTo(server.url() + "/#token=" + TOKEN);
  }

  @Test
  void wrongRequestsGetTheirCodesProjection() {
    define("orders", "");
    startServer();

    assertThat(call("GET", "/pipelines/order", "", 404))
        .containsEntry("code", "server.pipeline.not_found")
        .containsEntry("status", 404L)
        .containsEntry("remedy", "Did you mean orders?");
    assertThat(call("GET", "/pipeline", "", 404))
        .containsEntry("code", "server.resource.not_found");
    assertThat(call("GET", "/pipelines/orders/stop", "", 400))
        .containsEntry("detail", "the path takes POST");
    call("GET", "/pipelines/orders/recent-errors?stage=none", "", 404);
    for (String query : List.of("limit=0", "limit=1001", "limit=x", "limt=1", "limit=1&limit=2")) {
      assertThat(call("GET", "/pipelines/orders/history?" + query, "", 400))
          .containsEntry("code", "server.parameter.invalid");
    }
  }

  @Test
  void outageShowsItsCauseItsNextAttemptAndItsBreaker() {
    Vault vault = table("orders");
    feed("orders");
    write("orders.yaml", yaml("orders", "orders").replace("20ms", "1h").replace("100ms", "1h"));
    startServer();
    awaitStatus("orders", "running");

    vault.isDown = true;
    feed("orders", "{\"id\":1}");
    Row pipeline = awaitField("/pipelines/orders", "retry.attempt", 1L);

    assertThat(pipeline).containsEntry("status", "recovering");
    assertThat(at(pipeline, "cause.code")).isEqualTo("transport.connection.failed");
    assertThat(Instant.parse((String) at(pipeline, "retry.at")))
        .isAfter(Instant.parse((String) pipeline.get("time")).plusSeconds(3_000));
    assertThat(at(pipeline, "stages.1.shards.0.replicas.0.breaker")).isEqualTo("open");
    assertThat(open("/metrics").body())
        .contains("etl_recovery_delay_seconds{pipeline=\"orders\"} 3600.0");
    assertThat(post("/pipelines/orders/stop"))
        .containsEntry("status", "stopped")
        .containsEntry("alert", null);
    assertThat(each(get("/pipelines/orders/history"), "runs.0.changes", "status"))
        .containsExactly("starting", "running", "recovering", "draining", "stopped");
  }

  @Test
  @Tag("no-silent-drop")
  void eachStageKeepsItsHundredLatestErrorsAlsoUnderDiscard() {
    define("orders", CHECK + "errors: { to: discard }\n");
    feed("orders", "{\"id\":1}", "nonsense");
    feed(
        "orders",
        IntStream.rangeClosed(1, 150)
            .mapToObj(id -> "{\"id\":-" + id + "}")
            .toArray(String[]::new));
    startServer();
    awaitStatus("orders", "running");
    awaitField("/pipelines/orders", "counts.errors", 151L);

    assertThat(each(get("/pipelines/orders/recent-errors?stage=positive"), "errors", "current.id"))
        .hasSize(100)
        .startsWith(-150L)
        .endsWith(-51L);
    assertThat(
            each(
                get("/pipelines/orders/recent-errors?stage=decode"),
                "errors",
                "original.value.text"))
        .containsExactly("nonsense");
    Row stages = get("/pipelines/orders/stages");
    assertThat(each(stages, "stages", "name")).containsExactly("decode", "positive", "sink");
    assertThat(each(stages, "stages", "counts.sent_to_error")).containsExactly(1L, 150L, 0L);
  }

  @Test
  @Tag("bounded-memory")
  void largeRecentErrorIsCut() {
    define("orders", CHECK);
    feed("orders", "{\"id\":0,\"text\":\"" + "x".repeat(100_000) + "\"}");
    startServer();
    awaitStatus("orders", "running");

    Row errors = awaitField("/pipelines/orders/recent-errors", "errors.0.truncated", true);

    assertThat((String) at(errors, "errors.0.original.value.text")).hasSize(16 << 10);
    assertThat(at(errors, "errors.0.current")).isNull();
  }

  @Test
  void seriesFollowTheRunAndAPreviewLeavesItAlone() {
    Vault vault = define("orders", CHECK);
    feed("orders", "{\"id\":1}", "{\"id\":0}");
    startServer();
    awaitStatus("orders", "running");
    eventually(
        () ->
            ((List<?>) get("/pipelines/orders/series").get("written"))
                .stream().anyMatch(rate -> ((Number) rate).doubleValue() > 0));

    Row preview = get("/pipelines/orders/preview?limit=2");

    assertThat(each(preview, "stages.1.records", "id")).containsExactly(1L);
    assertThat(each(preview, "stages.1.failed", "code")).containsExactly("record.check.failed");
    assertThat(vault.rows).hasSize(1);
    assertThat(each(get("/pipelines/orders/history"), "runs", "counts.written"))
        .containsExactly(1L);
  }

  @Test
  void runThatACrashCutShortIsShownAsInterrupted() throws IOException {
    define("orders", "");
    startServer();
    awaitStatus("orders", "running");
    stopServer();
    Path history = data.resolve("orders/history.jsonl");
    Files.write(history, Files.readAllLines(history).subList(0, 2));

    startServer();
    awaitStatus("orders", "running");

    assertThat(each(get("/pipelines/orders/history"), "runs", "interrupted"))
        .containsExactly(false, true);
  }

  private static void assertRefused(HttpResponse<String> reply) {
    assertThat(reply.statusCode()).as(reply.uri().toString()).isEqualTo(401);
    assertThat(parse(reply.body())).containsEntry("code", "auth.credentials.invalid");
    assertThat(reply.body()).doesNotContain("orders", TOKEN);
    assertThat(reply.headers().map().keySet())
        .contains("www-authenticate")
        .noneMatch(name -> name.startsWith("access-control") || name.equals("set-cookie"));
  }

  private List<ApiRoute> routes() {
    try (PipelineSupervisor supervisor = new PipelineSupervisor(data, true)) {
      return new RestApi(supervisor, new ApiToken(Secret.of(TOKEN)), data).routes();
    }
  }

  private static Set<Object> queryOf(Row operation, Row document) {
    TreeSet<Object> names = new TreeSet<>();
    for (Object listed : (List<?>) operation.getOrDefault("parameters", List.of())) {
      Object parameter =
          at(listed, "$ref") instanceof String pointer
              ? at(document, pointer.substring(2).replace('/', '.'))
              : listed;
      if (at(parameter, "in").equals("query")) {
        names.add(at(parameter, "name"));
      }
    }
    return names;
  }
}
