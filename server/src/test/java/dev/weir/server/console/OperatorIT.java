package dev.weir.server.console;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.file.StandardOpenOption.APPEND;
import static org.assertj.core.api.Assertions.assertThat;

import com.microsoft.playwright.Locator;
import com.microsoft.playwright.Route;
import dev.weir.server.VaultSinkFactory.Vault;
import java.io.IOException;
import java.nio.file.Files;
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
    assertThat(dialog()).containsText("Resolved2");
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
    button("Edit current").click();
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
    feed("orders", IntStream.range(0, 30).mapToObj(id -> order(id, -1)).toArray(String[]::new));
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
    assertThat(dialog()).containsText("Resolved1");
    confirm("Done");
  }

  private static String order(long id, int amount) {
    return "{\"id\":" + id + ",\"amount\":" + amount + "}";
  }
}
