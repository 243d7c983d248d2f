package dev.weir.server;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.api.type.Row;
import dev.weir.server.VaultSink.Vault;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

final class SupervisionTest extends ServerFixture {
  private static final String TAG = "steps: [ { set: { version: '2' } } ]\n";

  @Test
  void eachPipelineFailsAloneAndKeepsItsAlertUntilItRunsAgain() {
    Vault good = define("good", "");
    Vault bad = define("bad", "");
    bad.password = "changed";
    startServer();

    Row failed = awaitStatus("bad", "failed");
    feed("good", "{\"id\":1}");
    eventually(() -> good.rows.size() == 1);
    assertThat(at(failed, "alert.cause.code")).isEqualTo("auth.credentials.invalid");
    assertThat((String) at(failed, "alert.cause.remedy")).contains("password");
    assertThat(open("/readyz").body()).isEqualTo("bad failed auth.credentials.invalid\n");

    post("/pipelines/bad/stop");
    assertThat(open("/readyz").statusCode()).isEqualTo(200);
    stopServer();
    startServer();
    assertThat(at(awaitStatus("bad", "stopped"), "alert.status")).isEqualTo("failed");

    bad.password = "open-sesame";
    post("/pipelines/bad/start");
    assertThat(awaitStatus("bad", "running").get("alert")).isNull();
    assertThat(post("/pipelines/bad/stop").get("alert")).isNull();
  }

  @Test
  @Tag("at-least-once")
  void addedChangedRenamedAndRemovedFilesAreFollowed() throws IOException {
    startServer();
    Vault vault = define("orders", "pipeline: { name: orders }\n");
    feed("orders", "{\"id\":1}");
    eventually(() -> vault.rows.size() == 1);

    define("orders", "pipeline: { name: orders }\n" + TAG);
    awaitField("/pipelines/orders", "stages.1.kind", "step");
    Files.move(folder.resolve("orders.yaml"), folder.resolve("moved.yml"));
    awaitField("/pipelines", "pipelines.0.file", folder.resolve("moved.yml").toString());
    feed("orders", "{\"id\":2}");
    eventually(() -> vault.rows.size() == 2);

    Files.delete(folder.resolve("moved.yml"));
    eventually(() -> names().isEmpty());
    assertThat(vault.rows).containsExactly(Row.of("id", 1L), Row.of("id", 2L, "version", 2L));
    assertThat(open("/metrics").body()).doesNotContain("orders");
  }

  @Test
  void invalidEditLeavesTheRunAloneAndIsReported() {
    Vault vault = define("orders", "");
    startServer();
    Object started = awaitStatus("orders", "running").get("started");

    define("orders", "stesp: []\n");
    awaitField("/pipelines/orders", "file_problems.0.remedy", "Did you mean steps?");
    assertThat(open("/metrics").body()).contains("etl_server_invalid_files 1.0");
    assertThat(open("/readyz").statusCode()).isEqualTo(200);

    write("orders.yaml", yaml("orders", "no-such-table"));
    awaitField("/pipelines/orders", "file_problems.0.code", "route.topic.not_found");

    define("orders", "");
    awaitField("/pipelines", "invalid_files", List.of());
    feed("orders", "{\"id\":1}");
    eventually(() -> vault.rows.size() == 1);
    assertThat(get("/pipelines/orders").get("started")).isEqualTo(started);
  }

  @Test
  void failureOfAStepHasItsLineInTheAlertAndTheHistory() {
    define("orders", "steps:\n  - { check: id > 1, on_error: fail }\n");
    feed("orders", "{\"id\":1}");
    startServer();

    String place = folder.resolve("orders.yaml") + ":6";
    assertThat(at(awaitStatus("orders", "failed"), "alert.cause.fields.defined_at"))
        .isEqualTo(place);
    awaitField("/pipelines/orders/history", "runs.0.cause.fields.defined_at", place);
  }

  @Test
  void secondFileWithAPipelinesNameWaitsForTheFirstToGo() throws IOException {
    define("a", "pipeline: { name: same }\n");
    define("b", "pipeline: { name: same }\n");
    write(".hidden.yaml", "nonsense");
    startServer();

    assertThat(each(get("/pipelines"), "invalid_files", "problems.0.fields.reason"))
        .containsExactly("the name same is that of a.yaml");
    assertThat(open("/readyz").body()).contains("b.yaml core.configuration.invalid");

    Files.delete(folder.resolve("a.yaml"));
    awaitField("/pipelines", "pipelines.0.file", folder.resolve("b.yaml").toString());
    awaitStatus("same", "running");
  }

  @Test
  void pipelineThatAUserStoppedStaysStoppedThroughEditsAndRestarts() {
    Vault vault = define("orders", "");
    define("other", "");
    startServer();
    awaitStatus("orders", "running");

    assertThat(post("/pipelines/orders/stop")).containsEntry("status", "stopped");
    feed("orders", "{\"id\":1}");
    define("orders", TAG);
    assertThat(awaitField("/pipelines/orders", "stages.1.kind", "step"))
        .containsEntry("status", "stopped");
    stopServer();
    startServer();
    awaitStatus("other", "running");
    assertThat(get("/pipelines/orders"))
        .containsEntry("status", "stopped")
        .containsEntry("stopped_by_user", true);
    assertThat(vault.rows).isEmpty();

    Object started = post("/pipelines/orders/start").get("started");
    assertThat(post("/pipelines/orders/start").get("started")).isEqualTo(started);
    eventually(() -> vault.rows.size() == 1);
    stopServer();
    startServer();
    awaitStatus("orders", "running");
    assertThat(each(get("/pipelines/orders/history"), "runs", "status"))
        .containsExactly("running", "stopped", "stopped");
  }

  @Test
  @Tag("outage-is-not-bad-data")
  void secretIsReadAgainBeforeEachAttemptEvenIfItsFileWasGoneMeanwhile() throws IOException {
    Vault vault = define("orders", "");
    startServer();
    awaitStatus("orders", "running");

    vault.password = "rotated";
    feed("orders", "{\"id\":1}");
    awaitField("/pipelines/orders", "cause.fields.reason", "the password is wrong");
    Files.delete(folder.resolve("password"));
    awaitField("/pipelines/orders", "cause.fields.setting", "sink.vault.password");
    write("password", "rotated\n");

    eventually(() -> vault.rows.size() == 1);
    assertThat(at(awaitStatus("orders", "running"), "counts.errors")).isEqualTo(0L);
  }

  @Test
  void metricsOfAllPipelinesAreOneDocument() {
    define("one", "");
    define("two", "");
    feed("two", "{\"id\":1}");
    startServer();
    awaitStatus("one", "running");
    awaitField("/pipelines/two", "counts.written", 1L);
    post("/pipelines/two/stop");

    String metrics = open("/metrics").body();

    assertThat(metrics.lines().filter(line -> line.startsWith("# TYPE"))).doesNotHaveDuplicates();
    assertThat(metrics)
        .contains(
            "etl_pipeline_status{pipeline=\"one\",status=\"running\"} 1.0",
            "etl_pipeline_status{pipeline=\"two\",status=\"stopped\"} 1.0",
            "etl_sink_records_total{pipeline=\"two\",stage=\"sink\"} 1.0",
            "etl_checkpoint_watermark_age_seconds{pipeline=\"one\"}")
        .doesNotContain("etl_checkpoint_watermark_age_seconds{pipeline=\"two\"}");
  }
}
