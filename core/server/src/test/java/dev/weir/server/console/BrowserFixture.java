package dev.weir.server.console;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;

import com.microsoft.playwright.Browser;
import com.microsoft.playwright.BrowserType;
import com.microsoft.playwright.Locator;
import com.microsoft.playwright.Page;
import com.microsoft.playwright.Playwright;
import com.microsoft.playwright.assertions.PlaywrightAssertions;
import dev.weir.server.ServerFixture;
import dev.weir.testservers.Chromium;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.assertj.core.api.Assertions;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;

/** A tab of headless Chromium. An uncaught exception or a breach of the policy fails the test. */
abstract class BrowserFixture extends ServerFixture {
  private static final int PATIENCE_MILLIS = 60_000;

  /** One for the JVM, with which it ends. */
  private static final Browser BROWSER =
      Playwright.create(new Playwright.CreateOptions().setEnv(Chromium.PLAYWRIGHT_VARIABLES))
          .chromium()
          .launch(
              new BrowserType.LaunchOptions()
                  .setExecutablePath(Chromium.executable())
                  .setArgs(Chromium.ARGUMENTS)
                  .setChromiumSandbox(Chromium.hasSandbox()));

  final List<String> faults = new ArrayList<>();
  Page page;

  @BeforeEach
  final void openPage() {
    PlaywrightAssertions.setDefaultAssertionTimeout(PATIENCE_MILLIS);
    page = BROWSER.newContext().newPage();
    page.setDefaultTimeout(PATIENCE_MILLIS);
    page.onPageError(faults::add);
    page.onConsoleMessage(
        message -> {
          if (message.text().contains("Content Security Policy")) {
            faults.add(message.text());
          }
        });
  }

  @AfterEach
  final void closePage() {
    page.context().close();
    Assertions.assertThat(faults).isEmpty();
  }

  final void signIn() {
    page.navigate(server.signInUrl());
    assertThat(page.locator("h1")).hasText("Overview");
  }

  /** Starts the server, and signs in once {@code orders} has stored this many errors. */
  final void startWithErrors(long count) {
    startServer();
    awaitStatus("orders", "running");
    awaitField("/pipelines/orders", "stored_errors", count);
    signIn();
  }

  /** Checks the overview, and then each page of {@code orders}, which must have an error record. */
  final void forEachPage(Runnable check) {
    page.waitForSelector(".pipelines");
    check.run();
    Stream.of(
            "orders .uplot",
            "orders/history .changes",
            "orders/preview .sample",
            "orders/errors .records")
        .map(place -> place.split(" ", 2))
        .forEach(
            place -> {
              visit(place[0], place[1]);
              check.run();
            });
    page.locator(".records a").first().click();
    page.waitForSelector(".versions");
    check.run();
    button("Replay").click();
    page.waitForSelector("dialog .figures");
    check.run();
  }

  /** Goes to a page, and waits for an element that it has once it is loaded. */
  final Locator visit(String path, String selector) {
    page.navigate(server.url() + "/#/pipelines/" + path);
    page.waitForSelector(selector);
    return page.locator(selector);
  }

  final Locator region(String name) {
    return page.locator(command("region", name));
  }

  final Locator button(String name) {
    return page.locator(command("button", name));
  }

  final Locator dialog() {
    return page.locator("dialog");
  }

  final void confirm(String name) {
    dialog().locator(command("button", name)).click();
  }

  final void openTab(String title) {
    page.locator(".tabs").getByText(title).click();
  }

  private static String command(String command, String name) {
    return "role=" + command + "[name='" + name + "']";
  }
}
