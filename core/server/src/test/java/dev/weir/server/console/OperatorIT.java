package dev.weir.server.console;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.file.StandardOpenOption.APPEND;
import static org.assertj.core.api.Assertions.assertThat;

import com.microsoft.playwright.Locator;
import com.microsoft.playwright.Page;
import com.microsoft.playwright.Route;
import dev.weir.api.type.Row;
import dev.weir.json.Json;
import dev.weir.server.VaultSink.Vault;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** What an operator does in the console. */
final class OperatorIT extends BrowserFixture {
  private static final String POSITIVE = "steps: [ { name: positive, check: amount > 0 } ]\n";

  @Test
  void badRecordsAppearAndAreReplayedOnceTheirCauseIsFixed() {
    Vault vault = define("orders", POSITIVE);
    feed("orders", order(1, 5));
    startServer();
    signIn();
    assertThat(page.locator(".pipelines")).containsText("Running");

    feed("orders", order(2, -7), order(3, -8), "nonsense");
    page.locator(".pipelines a.count:text-is('3')").click();
    assertThat(page.locator(".causes li")).containsText(new String[] {"at positive", "at decode"});
    page.locator(".causes a").first().click();
    assertThat(region("Records")).containsText("1–2 of 2");
    page.locator(".records a").first().click();
    assertThat(page.locator(".cause h2")).containsText("the condition on line");
    assertThat(region("Original").locator("mark")).hasText("-8");
    assertThat(region("Current").locator("mark")).hasText("-8");

    define("orders", "steps: [ { name: nonzero, check: amount != 0 } ]\n");
    awaitField("/pipelines/orders", "stages.1.name", "nonzero");
    page.getByText("Back to the list").click();
    button("Replay 2 records").click();
    assertThat(dialog()).containsText("Would pass2");
    assertThat(vault.column("id")).containsExactly(1L);
    confirm("Replay 2 records");
    assertThat(dialog()).containsText("Delivered2");
    confirm("Done");

    assertThat(page.locator(".empty")).containsText("No records match");
    assertThat(vault.column("id")).containsExactlyInAnyOrder(1L, 2L, 3L);
    assertThat(each(get("/pipelines/orders/errors"), "errors", "stage")).containsExactly("decode");
  }

  @Test
  void editIsReplayedWithTheDigitsOfItsOtherNumbers() {
    long beyondDoubles = 9_007_199_254_740_993L;
    Vault vault = define("orders", POSITIVE);
    feed("orders", "{id: 1}", order(beyondDoubles, -7));
    startWithErrors(2);

    visit("orders/errors", ".records a").first().click();
    button("Edit current").press("Enter");
    button("Cancel").press("Enter");
    assertThat(button("Edit current")).isFocused();
    page.keyboard().press("Enter");
    Locator editor = page.locator("textarea");
    String current = editor.inputValue();
    editor.fill("{");
    assertThat(button("Replay edit")).isDisabled();
    replayEdit(current.replace("-7", "7"));
    assertThat(region("Records")).containsText("1–1 of 1");

    page.locator(".records a").click();
    button("Edit original").click();
    replayEdit(order(1, 1));

    assertThat(page.locator(".empty")).containsText("No error records");
    assertThat(vault.column("id")).containsExactly(beyondDoubles, 1L);
  }

  @Test
  void purgeTakesOnlyTheRecordsThatWereConfirmed() {
    define("orders", POSITIVE);
    feed("orders", orders(30));
    startWithErrors(30);
    visit("orders/errors", ".records");
    button("Next page").click();
    assertThat(page.locator(".records tbody tr")).hasCount(5);

    button("Purge all").press("Enter");
    assertThat(dialog()).containsText("Purge 30 records?");
    assertThat(button("Cancel")).isFocused();
    page.keyboard().press("Escape");
    assertThat(button("Purge all")).isFocused();
    assertThat(get("/pipelines/orders/errors")).containsEntry("total", 30L);

    page.keyboard().press("Enter");
    assertThat(dialog()).containsText("Purge 30 records?");
    feed("orders", order(99, -1));
    awaitField("/pipelines/orders/errors", "total", 31L);
    confirm("Purge 30 records");

    assertThat(region("Records")).containsText("1–1 of 1");
    assertThat(each(get("/pipelines/orders/errors"), "errors", "current.id")).containsExactly(99L);
  }

  @Test
  void purgeAsksAgainIfARecordThatFailedEarlierIsStoredMeanwhile() {
    define("orders", POSITIVE);
    feed("orders", order(1, -1), order(2, -1));
    startWithErrors(2);
    visit("orders/errors", ".records");
    // The first count is taken as if the second record were still on its way to the store.
    page.route(
        Pattern.compile("until=.*limit=1$"),
        route -> route.fulfill(new Route.FulfillOptions().setBody("{\"total\":1}")),
        new Page.RouteOptions().setTimes(1));

    button("Purge all").click();
    confirm("Purge 1 record");
    assertThat(dialog()).containsText("nothing was purged");
    assertThat(get("/pipelines/orders/errors")).containsEntry("total", 2L);
    confirm("Purge 2 records");

    assertThat(page.locator(".empty")).containsText("No error records");
  }

  @Test
  void replayCanBeForcedAlsoIfOnlyItsOldestRecordNeedsIt() {
    Vault vault = define("orders", "steps: [ check: id == 0, explode: part, check: part > 0 ]\n");
    feed("orders", "{\"id\":0,\"part\":[1,-1]}");
    startWithErrors(1);
    feed("orders", orders(100));
    awaitField("/pipelines/orders", "stored_errors", 101L);
    define("orders", POSITIVE.replace("amount > 0", "id >= 0"));
    awaitField("/pipelines/orders", "stages.1.name", "positive");

    visit("orders/errors", ".records");
    button("Replay all").click();
    assertThat(dialog()).containsText("core.replay.unsafe");
    assertThat(button("Replay 101 records")).isDisabled();
    assertThat(vault.column("id")).containsExactly(0L);
    page.getByLabel("Force").check();
    confirm("Replay 101 records");

    assertThat(dialog()).containsText("Delivered101");
    assertThat(vault.column("id")).hasSize(102);
  }

  @Test
  void replayReplacesRowsOnlyOnceThatWarningHasBeenShown() {
    Vault vault = define("orders", POSITIVE);
    feed("orders", order(1, -1));
    startWithErrors(1);
    define("orders", "");
    awaitField("/pipelines/orders", "stages.1.name", "sink");
    visit("orders/errors", ".records");
    button("Replay all").click();
    assertThat(dialog()).containsText("Would pass1");

    vault.isKeyed = true;
    confirm("Replay 1 record");
    assertThat(dialog()).containsText("core.replay.may_overwrite");
    assertThat(vault.rows).isEmpty();
    button("Replace the rows").click();
    confirm("Replay 1 record");

    assertThat(dialog()).containsText("Delivered1");
  }

  @Test
  void everyRecordThatWouldReplaceARowIsCountedAndLeftOutUnlessThatNumberIsAgreedTo() {
    Vault vault = define("orders", POSITIVE);
    feed("orders", orders(150));
    startWithErrors(150);
    define("orders", "steps: [ { name: kept, filter: id != 150 } ]\n");
    awaitField("/pipelines/orders", "stages.1.name", "kept");
    vault.isKeyed = true;
    vault.lookup = keysUpTo(60);
    visit("orders/errors", ".records");

    button("Replay all").click();
    assertThat(dialog()).containsText("60 records of 150 may replace a newer row");
    button("Replace the rows").click();
    assertThat(dialog()).containsText("Would pass149");
    vault.lookup = keysUpTo(70);
    confirm("Replay 150 records");
    assertThat(dialog()).containsText("70 records of 150");
    assertThat(vault.rows).isEmpty();
    button("Leave them out").click();
    assertThat(dialog()).containsText("Would pass79");
    confirm("Replay 150 records");

    assertThat(dialog()).containsText(Pattern.compile("Delivered79.*Filtered1.*Not sent70"));
    assertThat(vault.column("id")).hasSize(79).startsWith(71L);
  }

  @Test
  void editKeepsItsLineBreaksAndItsOriginal() {
    Vault vault = define("orders", POSITIVE);
    feed("orders", "{\r\n\"id\":1,\n\"amount\":-1\r\n}");
    startWithErrors(1);
    visit("orders/errors", ".records a").click();

    button("Edit original").click();
    page.locator("textarea").fill("{\n\"id\":1,\n\"amount\":-2\n}\n");
    button("Replay edit").click();
    assertThat(dialog()).containsText("1 record at positive: The record failed a check");
    confirm("Replay the edit");
    confirm("Done");

    assertThat(region("Last edit").locator("mark")).hasText("-2");
    assertThat(region("Original").locator("mark")).hasText("-1");
    assertThat(at(get("/pipelines/orders/errors"), "errors.0.original.edit.value.text"))
        .isEqualTo("{\r\n\"id\":1,\n\"amount\":-2\r\n}");
    button("Edit last edit").click();
    replayEdit(order(1, 2));
    assertThat(vault.column("amount")).containsExactly(2L);
  }

  @Test
  void runningPipelineWithAnOpenBreakerNeedsAttention() {
    define("orders", "");
    startServer();
    awaitStatus("orders", "running");
    // The vault has one replica, so it cannot go on running with an open breaker.
    String overview = Json.text(get("/pipelines")).replace("breakers\":0", "breakers\":2");
    page.route(
        "**/pipelines", route -> route.fulfill(new Route.FulfillOptions().setBody(overview)));

    signIn();

    assertThat(page.locator(".figures")).containsText("Need attention1");
    assertThat(page.locator(".trouble")).hasText("The breaker of 2 replicas is open.");
  }

  @Test
  void replayWhoseAnswerIsLostIsNotCalledFailed() {
    define("orders", POSITIVE);
    feed("orders", order(1, -1));
    startWithErrors(1);
    visit("orders/errors", ".records");
    page.route(url -> url.contains("/replay") && !url.contains("dry_run"), Route::abort);

    button("Replay all").click();
    confirm("Replay 1 record");

    assertThat(dialog()).containsText("The replay may still be running");
  }

  @Test
  void listDropsRecordsThatSomeoneElsePurgedAndLeavesAPageThatIsGone() {
    define("orders", POSITIVE);
    feed("orders", orders(26));
    startWithErrors(26);
    assertThat(visit("orders/errors?offset=25", ".records tbody tr")).hasCount(1);

    post("/pipelines/orders/errors/purge?id=" + at(get("/pipelines/orders/errors"), "errors.0.id"));

    assertThat(region("Records")).containsText("1–25 of 25");
  }

  @Test
  void recordThatIsKeptInPartSaysSo() {
    define("orders", "errors: { to: discard }\n");
    feed("orders", "nonsense".repeat(9999));
    startServer();
    awaitStatus("orders", "running");
    signIn();

    visit("orders/errors", ".records a").click();

    assertThat(page.locator(".notice.warn")).containsText("only the start");
  }

  @Test
  void sinkGoesDownAndComesBack() {
    define("clicks", "");
    Vault vault = define("orders", "");
    write(
        "orders.yaml",
        yaml("orders", "orders").replace("20ms, max_delay: 100ms", "3s, max_delay: 3s"));
    startServer();
    awaitStatus("orders", "running");
    signIn();

    vault.isDown = true;
    feed("orders", order(1, 5));
    Locator first = page.locator(".pipelines tbody").first();
    assertThat(first).containsText(Pattern.compile("^orders.*Recovering.*the vault is down"));
    assertThat(first.locator("role=timer")).containsText(Pattern.compile("Attempt \\d+ in \\ds"));
    first.locator("a").click();
    assertThat(page.locator(".at-fault h3")).hasText("sink");
    assertThat(region("Shards and replicas")).containsText("Breaker open");
    assertThat(get("/pipelines/orders")).containsEntry("open_breakers", 1L);

    vault.isDown = false;
    assertThat(page.locator(".heading")).containsText("Running");
    assertThat(page.locator(".notice")).hasCount(0);
    assertThat(page.locator("li[aria-label=sink]")).containsText("In1Out1");
    assertThat(page.locator(".plot canvas")).hasCount(3);
    openTab("History");
    assertThat(page.locator(".changes .status"))
        .hasText(new String[] {"running", "recovering", "running", "starting"});
    assertThat(vault.column("id")).containsExactly(1L);
  }

  @Test
  void failedPipelineSaysWhatToDoAndIsStartedAndStopped() {
    Vault vault = define("orders", "");
    vault.password = "another";
    startServer();
    awaitStatus("orders", "failed");
    signIn();
    assertThat(visit("orders", ".notice"))
        .containsText(Pattern.compile("auth.credentials.invalid.*What to do"));

    write("password", "another");
    button("Start").click();
    assertThat(page.locator(".heading")).containsText("Running");
    assertThat(page.locator(".notice")).hasCount(0);
    button("Stop").click();
    confirm("Stop");

    assertThat(page.locator(".heading")).containsText("Stopped");
    assertThat(get("/pipelines/orders")).containsEntry("stopped_by_user", true);
  }

  @Test
  void previewMarksWhatEachStepChanged() {
    define(
        "orders",
        "steps: [ filter: id != 1, set: { amount: amount * 2, big: 'true' }, drop: id ]\n");
    feed("orders", order(1, 5), order(2, 0), order(3, 7), order(4, 0), order(5, 0));
    startServer();
    awaitStatus("orders", "running");
    signIn();

    assertThat(visit("orders/preview", ".filtered")).hasText("15");
    assertThat(region("set-2").locator("td:has(del)")).hasText("714");
    assertThat(region("set-2").locator("th ins")).hasText("big");
    assertThat(region("drop-3").locator("th del")).hasText("id");
  }

  @Test
  void binaryPayloadIsReadableAlsoIfErrorsAreNotStored() throws IOException {
    define("orders", "errors: { to: discard }\n");
    Files.writeString(
        folder.resolve("orders.jsonl"), order(1, 1) + "\nAda\u00ff\n", ISO_8859_1, APPEND);
    startServer();
    awaitStatus("orders", "running");
    signIn();

    visit("orders/errors", ".records a").click();

    assertThat(region("Original")).containsText("41 64 61 ffAda·");
    assertThat(button("Replay")).hasCount(0);
  }

  @Test
  void lostConnectionIsShownWithTheLastStateAndHeals() {
    define("orders", "");
    startServer();
    awaitStatus("orders", "running");
    signIn();
    assertThat(page.locator(".pipelines")).containsText("Running");

    page.route("**/api/**", Route::abort);
    assertThat(page.locator("role=alert")).containsText("Disconnected");
    assertThat(page.locator(".pipelines")).containsText("Running");
    post("/pipelines/orders/stop");
    page.unrouteAll();

    assertThat(page.locator(".pipelines")).containsText("Stopped");
    assertThat(page.locator("role=alert")).isEmpty();
  }

  @Test
  void everyPageFitsANarrowScreen() {
    define("orders", POSITIVE);
    feed("orders", "{\"amount\":-1,\"" + "long".repeat(99) + "\":\"" + "text".repeat(999) + "\"}");
    startWithErrors(1);
    page.setViewportSize(360, 700);

    forEachPage(
        () ->
            assertThat(page.evaluate("document.documentElement.scrollWidth"))
                .as(page.url())
                .isEqualTo(360));
  }

  private void replayEdit(String text) {
    page.locator("textarea").fill(text);
    button("Replay edit").click();
    confirm("Replay the edit");
    assertThat(dialog()).containsText("Delivered1");
    confirm("Done");
  }

  private static Function<List<Row>, int[]> keysUpTo(long id) {
    return rows ->
        IntStream.range(0, rows.size()).filter(at -> (Long) rows.get(at).get("id") <= id).toArray();
  }

  /** With negative amounts, and ids from 1. */
  private static String[] orders(int count) {
    return IntStream.rangeClosed(1, count).mapToObj(id -> order(id, -1)).toArray(String[]::new);
  }

  private static String order(long id, int amount) {
    return "{\"id\":" + id + ",\"amount\":" + amount + "}";
  }
}
