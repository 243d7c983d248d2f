package dev.weir.server.console;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.microsoft.playwright.Page;
import dev.weir.api.type.Row;
import dev.weir.json.Json;
import dev.weir.process.AdminPort;
import dev.weir.toolkit.net.BlockingHttpServer;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("safe-output")
final class SafetyIT extends BrowserFixture {
  private static final String MARKUP = "<img src=x class=planted><b class=planted>";

  @Test
  void markupInRecordsAndNamesStaysText() {
    define("orders", "steps: [ { name: '%s', cast: { '%s': int } } ]\n".formatted(MARKUP, MARKUP));
    feed("orders", Json.text(Row.of(MARKUP, MARKUP)));
    // No pipeline can have such a name, so it is shown as a file's fault.
    write(MARKUP + ".yaml", yaml("orders", "orders") + "pipeline: { name: '" + MARKUP + "' }\n");
    startWithErrors(1);
    List<String> requests = new ArrayList<>();
    page.onRequest(request -> requests.add(request.url()));

    forEachPage(
        () -> {
          if (!page.url().endsWith("/history")) {
            assertThat(page.locator("main")).containsText(MARKUP);
          }
          assertThat(page.locator(".planted").count()).isZero();
        });

    assertThat(region("Original").locator(".failing")).hasText(MARKUP + '"' + MARKUP + '"');
    assertThat(visit(MARKUP, ".notice.bad")).containsText("server.pipeline.not_found");
    assertThat(page.locator(".planted").count()).isZero();
    assertThat(requests).isNotEmpty().allMatch(url -> url.startsWith(server.url() + "/"));
  }

  @Test
  void policyRefusesToTurnTextIntoMarkup() {
    startServer();
    signIn();
    assertThat(page.locator(".empty")).containsText("No pipelines yet");

    assertThatThrownBy(() -> page.evaluate("text => document.body.innerHTML = text", MARKUP))
        .hasMessageContaining("TrustedHTML");
  }

  @Test
  void nothingIsShownWithoutTheToken() {
    define("orders", "");
    startServer();

    page.navigate(server.url());
    page.getByLabel("Token").fill("a guess");
    button("Sign in").click();
    assertThat(page.locator("role=alert")).containsText("refused");
    assertThat(page.content()).doesNotContain("orders");

    page.getByLabel("Token").fill(TOKEN);
    page.keyboard().press("Enter");
    assertThat(page.locator(".pipelines")).containsText("orders");
    button("Sign out").click();
    page.reload();
    assertThat(page.locator("h1")).hasText("Sign in to Weir");

    signIn();
    assertThat(page.url()).doesNotContain(TOKEN);
    assertThat(page.context().cookies()).isEmpty();
  }

  @Test
  void anotherOriginNeitherReadsNorChangesWhileTheUserIsSignedIn() {
    define("orders", "");
    feed("orders", "nonsense");
    startWithErrors(1);
    InetSocketAddress address = new InetSocketAddress(InetAddress.ofLiteral("127.0.0.1"), 0);
    try (BlockingHttpServer other = AdminPort.bind(address, null)) {
      byte[] html = ("<iframe src='" + server.url() + "'></iframe>").getBytes(UTF_8);
      other.serve(exchange -> exchange.reply(200, "text/html", html));
      Page foreign = page.context().newPage();
      foreign.navigate("http://127.0.0.1:" + other.address().getPort());

      Object outcomes =
          foreign.evaluate(
              """
              ([url, token]) => Promise.all([
                fetch(url),
                fetch(url + "/stop", { method: "POST", headers: { Authorization: "Bearer " + token } }),
                fetch(url + "/stop", { method: "POST", mode: "no-cors", credentials: "include" }),
                fetch(url + "/errors/purge?all=true", { method: "POST", mode: "no-cors" }),
              ].map((reply) => reply.then(() => "answered", () => "refused")))
              """,
              List.of(server.url() + "/api/v1/pipelines/orders", TOKEN));

      assertThat(outcomes).isEqualTo(List.of("refused", "refused", "refused", "refused"));
      assertThat(foreign.frames().getLast().url()).startsWith("chrome-error:");
    }
    assertThat(get("/pipelines/orders")).containsEntry("status", "running");
    assertThat(get("/pipelines/orders/errors")).containsEntry("total", 1L);
  }
}
