package dev.weir.server.rest;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.api.error.Errors;
import dev.weir.api.type.Row;
import dev.weir.json.Json;
import dev.weir.server.ServerFixture;
import dev.weir.server.VaultSink.Vault;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

final class ErrorRoutesTest extends ServerFixture {
  private static final String ERRORS = "/pipelines/orders/errors";

  private Vault vault;

  @BeforeEach
  void storeFourErrors() {
    vault = define("orders", "steps: [ { name: positive, check: id > 0 } ]\n");
    feed("orders", "{\"id\":1}", "nonsense", "{\"id\":-1}", "{\"id\":-2}", "{\"id\":-3}");
    startServer();
    awaitStatus("orders", "running");
    awaitField(ERRORS, "total", 4L);
  }

  @Test
  void recordsAreGroupedPagedFilteredAndShown() {
    Row summary = get(ERRORS + "/summary");

    assertThat(each(summary, "groups", "stage")).containsExactly("positive", "decode");
    assertThat(each(summary, "groups", "count")).containsExactly(3L, 1L);
    assertThat(each(get(ERRORS + "?stage=positive&offset=1&limit=1"), "errors", "current.id"))
        .containsExactly(-2L);
    assertThat(each(get(ERRORS + "?code=record.check.failed&order=oldest"), "errors", "current.id"))
        .containsExactly(-1L, -2L, -3L);
    assertThat(get(ERRORS + "?until=2000-01-01T00:00:00Z")).containsEntry("total", 0L);
    assertThat(at(get(ERRORS + "/" + newestOf("decode")), "original.value.text"))
        .isEqualTo("nonsense");
    assertThat(call("GET", ERRORS + "/0", "", 404)).containsEntry("code", "core.errors.not_found");
    call("GET", ERRORS + "?since=yesterday", "", 400);
  }

  @Test
  void groupIsReplayedOnceItsCauseIsFixedInTheFile() {
    assertThat(post(ERRORS + "/replay?stage=positive")).containsEntry("failed_again", 3L);

    define("orders", "steps: [ { name: nonzero, check: id != 0 } ]\n");
    awaitField("/pipelines/orders", "stages.1.name", "nonzero");
    assertThat(post(ERRORS + "/replay?stage=positive&dry_run=true")).containsEntry("resolved", 3L);
    assertThat(vault.column("id")).containsExactly(1L);
    assertThat(post(ERRORS + "/replay?stage=positive"))
        .containsEntry("resolved", 3L)
        .containsEntry("failure", null);

    assertThat(vault.column("id")).containsExactlyInAnyOrder(1L, -1L, -2L, -3L);
    assertThat(each(get(ERRORS), "errors", "stage")).containsExactly("decode");
    assertThat(each(get("/pipelines/orders/history"), "runs", "status"))
        .containsExactly("running", "stopped");
  }

  @Test
  void recordIsEditedAndReplayed() {
    String original = Json.text(Row.of("value", Row.of("text", "{\"id\":9007199254740993}")));

    call("POST", ERRORS + "/" + newestOf("decode") + "/replay", original, 200);
    call("POST", ERRORS + "/" + newestOf("positive") + "/replay", "{\"current\":{\"id\":3}}", 200);

    assertThat(vault.column("id")).containsExactlyInAnyOrder(1L, 9_007_199_254_740_993L, 3L);
    assertThat(get(ERRORS)).containsEntry("total", 2L);
  }

  @Test
  void sinkThatMayNotBeAskedForItsKeysNeedsOverwrite() {
    vault.isKeyed = true;
    vault.lookup =
        _ -> {
          throw Errors.PERMISSION_DENIED.because("the user may only write");
        };
    String path = ERRORS + "/" + newestOf("positive") + "/replay";
    String edit = "{\"current\":{\"id\":3}}";

    assertThat(call("POST", path + "?dry_run=true", edit, 200))
        .containsEntry("may_overwrite", true);
    assertThat(Json.text(call("POST", path, edit, 200))).contains("core.replay.may_overwrite");
    assertThat(vault.column("id")).containsExactly(1L);

    assertThat(call("POST", path + "?overwrite=true", edit, 200))
        .containsEntry("resolved", 1L)
        .containsEntry("may_overwrite", false);
    assertThat(vault.column("id")).containsExactly(1L, 3L);
  }

  @Test
  void recordsWhoseKeysExistCanBeLeftOut() {
    define("orders", "steps: [ { name: kept, filter: id != -3 } ]\n");
    awaitField("/pipelines/orders", "stages.1.name", "kept");
    vault.isKeyed = true;
    vault.lookup =
        rows ->
            IntStream.range(0, rows.size())
                .filter(at -> rows.get(at).get("id").equals(-1L))
                .toArray();
    call("POST", ERRORS + "/replay?skip_existing=true&overwrite=true", "", 400);

    Row report = post(ERRORS + "/replay?skip_existing=true");

    assertThat(report)
        .containsAllEntriesOf(Map.of("existing", 1L, "left", 1L, "delivered", 1L, "filtered", 1L));
    assertThat(each(report, "causes", "code")).containsExactly("record.decode.failed");
    assertThat(vault.column("id")).containsExactly(1L, -2L);
  }

  @Test
  void editThatFailsAgainIsShownBesideTheOriginalAndCanBeUndone() {
    String path = ERRORS + "/" + newestOf("decode");

    call("POST", path + "/replay", "{\"value\":{\"text\":\"rubbish\"}}", 200);
    assertThat(at(get(path), "original.value.text")).isEqualTo("nonsense");
    assertThat(at(get(path), "original.edit.value.text")).isEqualTo("rubbish");

    call("POST", path + "/replay", "{\"value\":{\"text\":\"nonsense\"}}", 200);
    assertThat(at(get(path), "original.edit")).isNull();
  }

  @Test
  void editOfTheCurrentValueKeepsTheTypesOfItsOtherFields() {
    define("orders", "steps: [ set: { data: \"b'hi'\" }, { name: typed, check: id > 0 } ]\n");
    awaitField("/pipelines/orders", "stages.2.name", "typed");
    post(ERRORS + "/replay?stage=positive");

    call(
        "POST",
        ERRORS + "/" + newestOf("typed") + "/replay",
        "{\"current\":{\"id\":3,\"data\":\"aGk=\"}}",
        200);

    assertThat(vault.rows.getLast().get("data")).isEqualTo("hi".getBytes(UTF_8));
  }

  @Test
  void lineThatIsDamagedAndThenRepairedIsReportedAndThenListed() throws IOException {
    post("/pipelines/orders/stop");
    awaitStatus("orders", "stopped");
    Path file;
    try (Stream<Path> files = Files.list(data.resolve("orders/errors"))) {
      file = files.sorted().findFirst().orElseThrow();
    }
    String whole = Files.readString(file);

    Files.writeString(file, whole.substring(40));
    assertThat(get(ERRORS + "/summary"))
        .containsEntry("total", 3L)
        .containsEntry("damage", Row.of("count", 1L, "places", List.of(file + ":1")));

    Files.writeString(file, whole);
    assertThat(get(ERRORS))
        .containsEntry("total", 4L)
        .containsEntry("damage", Row.of("count", 0L, "places", List.of()));
  }

  @Test
  void newKeyNeedsNoOverwriteEvenIfItsLookupMeetsAnOutage() {
    AtomicInteger lookups = new AtomicInteger();
    vault.isKeyed = true;
    vault.lookup =
        _ -> {
          if (lookups.incrementAndGet() == 1) {
            throw Errors.CONNECTION_FAILED.because("the vault is down");
          }
          return new int[0];
        };
    String path = ERRORS + "/" + newestOf("positive") + "/replay";

    assertThat(call("POST", path, "{\"current\":{\"id\":3}}", 200))
        .containsEntry("may_overwrite", false);

    assertThat(lookups).hasValue(2);
    assertThat(vault.column("id")).containsExactly(1L, 3L);
  }

  @Test
  void wrongEditIsRefused() {
    String path = ERRORS + "/" + newestOf("decode") + "/replay";
    List<String> bodies =
        List.of(
            "{",
            "[]",
            "{\"valeu\":{}}",
            "{\"value\":\"text\"}",
            "{\"value\":{\"base64\":\"%%\"}}",
            "{\"value\":{\"text\":\"{}\"},\"current\":{}}",
            "{\"current\":" + "[".repeat(10_000),
            " ".repeat((8 << 20) + 1));

    for (String body : bodies) {
      assertThat(call("POST", path, body, 400)).containsEntry("code", "protocol.body.invalid");
    }
    assertThat(vault.column("id")).containsExactly(1L);
  }

  @Test
  void purgeTakesAllOnlyWhenToldSo() {
    call("POST", ERRORS + "/purge", "", 400);
    call("POST", ERRORS + "/purge?stgae=decode&all=true", "", 400);
    call("POST", ERRORS + "/purge?all=true", "{\"stage\":\"decode\"}", 400);
    assertThat(post(ERRORS + "/purge?id=")).containsEntry("purged", 0L);

    assertThat(post(ERRORS + "/purge?id=" + newestOf("decode") + "," + newestOf("positive")))
        .containsEntry("purged", 2L);
    assertThat(post(ERRORS + "/purge?all=true")).containsEntry("purged", 2L);
    assertThat(get(ERRORS)).containsEntry("total", 0L);
  }

  private Object newestOf(String stage) {
    return at(get(ERRORS + "?stage=" + stage), "errors.0.id");
  }
}
