package dev.weir.benchmarks.harness;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.microsoft.playwright.Browser;
import com.microsoft.playwright.BrowserType;
import com.microsoft.playwright.Page;
import com.microsoft.playwright.Playwright;
import dev.weir.testservers.Chromium;
import dev.weir.testservers.Ports;
import java.io.IOException;
import java.io.InputStream;
import java.io.Writer;
import java.net.URI;
import java.net.URLConnection;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.Callable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Opens the console of a {@code ./weir serve} that has many stored errors, in Chromium. */
@Command(
    name = "scripts/benchmark console",
    description = "Times the console's pages, and the server's CPU while each is open.",
    showDefaultValues = true,
    sortOptions = false)
public final class ConsoleBenchmark implements Callable<Integer> {
  private static final String PIPELINE =
      """
      source: { file: { path: orders.csv, follow: %s } }
      format: { csv: { types: { id: int, amount: int } } }
      steps: [ { name: positive-amount, check: amount > 0 } ]
      sink: { file: { path: out.jsonl } }
      errors: { limit: none }
      """;

  @Parameters(hidden = true)
  Path folder = Path.of("");

  @Option(names = "--errors", description = "Error records to store.")
  int errors = 1_000_000;

  @Option(names = "--rounds", description = "How often each page is opened.")
  int rounds = 3;

  @Option(names = "--seconds", description = "How long each page then stays open; 0 for none.")
  int seconds = 30;

  @Option(names = "--age", description = "Seconds to wait before that; 600 fill the plots.")
  int age = 600;

  @Option(names = "--help", usageHelp = true, description = "Show this text.")
  boolean help;

  private final String token = UUID.randomUUID().toString();
  private final String address = "127.0.0.1:" + Ports.free();

  /** A page, and an element that it has only once its data is shown. */
  private record ConsolePage(String name, String path, String selector) {}

  private ConsoleBenchmark() {}

  public static void main(String[] arguments) {
    System.exit(new CommandLine(new ConsoleBenchmark()).execute(arguments));
  }

  @Override
  public Integer call() throws IOException, InterruptedException {
    storeErrors();
    Files.writeString(folder.resolve("orders.yaml"), PIPELINE.formatted(true));
    Process server = weir("serve", ".", "--listen", address);
    try (Playwright playwright =
        Playwright.create(new Playwright.CreateOptions().setEnv(Chromium.PLAYWRIGHT_VARIABLES))) {
      Browser browser =
          playwright
              .chromium()
              .launch(
                  new BrowserType.LaunchOptions()
                      .setExecutablePath(Chromium.executable())
                      .setArgs(Chromium.ARGUMENTS)
                      .setChromiumSandbox(Chromium.hasSandbox()));
      awaitIndex(server);
      List<ConsolePage> places = places();
      places.forEach(consolePage -> timeOpening(browser, consolePage));
      if (seconds > 0) {
        Thread.sleep(Duration.ofSeconds(age));
        measureCost(browser, server, places);
      }
    } finally {
      server.destroy();
      server.waitFor();
    }
    return 0;
  }

  private void storeErrors() throws IOException, InterruptedException {
    try (Writer out = Files.newBufferedWriter(folder.resolve("orders.csv"))) {
      out.write("id,customer,amount\n0,customer-0,1\n");
      for (int id = 1; id <= errors; id++) {
        out.write(id + ",customer-" + id % 1000 + "," + (id % 10 == 0 ? "none" : -id) + "\n");
      }
    }
    Files.writeString(folder.resolve("orders.yaml"), PIPELINE.formatted(false));
    if (weir("run", "orders.yaml").waitFor() != 0) {
      throw new IllegalStateException("The run that stores the errors has failed");
    }
  }

  private void awaitIndex(Process server) throws InterruptedException {
    long start = System.nanoTime();
    while (!get("").contains("\"stored_errors\":" + errors + ",")) {
      if (!server.isAlive() || System.nanoTime() - start > Duration.ofMinutes(2).toNanos()) {
        throw new IllegalStateException("The server does not list " + errors + " errors");
      }
      Thread.sleep(100);
    }
  }

  private List<ConsolePage> places() {
    String id = get("/errors?limit=1").replaceFirst("(?s).*?\"id\":\"(\\w+)\".*", "$1");
    String orders = "pipelines/orders";
    return List.of(
        new ConsolePage("overview", "", ".pipelines .count"),
        new ConsolePage("flow", orders, ".uplot"),
        new ConsolePage("errors", orders + "/errors", ".records a"),
        new ConsolePage("errors of a stage", orders + "/errors?stage=decode", ".records a"),
        new ConsolePage("last page", orders + "/errors?offset=" + (errors - 1), ".records a"),
        new ConsolePage("one record", orders + "/errors/" + id, ".versions mark"),
        new ConsolePage("history", orders + "/history", ".changes"),
        new ConsolePage("preview", orders + "/preview", ".sample"));
  }

  private void timeOpening(Browser browser, ConsolePage consolePage) {
    List<Long> millis = new ArrayList<>();
    for (int round = 0; round < rounds; round++) {
      try (Page page = browser.newPage()) {
        millis.add(open(page, consolePage));
      }
    }
    System.out.println(consolePage.name + " opens in " + millis + " ms");
  }

  private void measureCost(Browser browser, Process server, List<ConsolePage> places)
      throws InterruptedException {
    printCpu(server, "no console");
    for (ConsolePage consolePage : places.subList(0, 3)) {
      try (Page page = browser.newPage()) {
        open(page, consolePage);
        printCpu(server, consolePage.name);
      }
    }
  }

  /**
   * Loads the page from scratch, and returns the milliseconds until the frame that shows its data.
   */
  private long open(Page page, ConsolePage consolePage) {
    page.addInitScript("sessionStorage.setItem('weir.token', '" + token + "')");
    page.navigate("http://" + address + "/#/" + consolePage.path);
    String shown = "selector => document.querySelector(selector) && performance.now()";
    Object millis = page.waitForFunction(shown, consolePage.selector).jsonValue();
    return ((Number) requireNonNull(millis)).longValue();
  }

  private void printCpu(Process server, String state) throws InterruptedException {
    Duration before = server.info().totalCpuDuration().orElseThrow();
    Thread.sleep(Duration.ofSeconds(seconds));
    long millis = server.info().totalCpuDuration().orElseThrow().minus(before).toMillis();
    System.out.printf("%s: %.1f ms of the server's CPU a second%n", state, 1.0 * millis / seconds);
  }

  /** Empty while the server does not answer. */
  private String get(String path) {
    try {
      URLConnection connection =
          URI.create("http://" + address + "/api/v1/pipelines/orders" + path)
              .toURL()
              .openConnection();
      connection.setRequestProperty("Authorization", "Bearer " + token);
      try (InputStream in = connection.getInputStream()) {
        return new String(in.readAllBytes(), UTF_8);
      }
    } catch (IOException _) {
      return "";
    }
  }

  private Process weir(String... arguments) throws IOException {
    List<String> command = new ArrayList<>(List.of(Path.of("weir").toAbsolutePath().toString()));
    command.addAll(List.of(arguments));
    ProcessBuilder builder = new ProcessBuilder(command).directory(folder.toFile()).inheritIO();
    builder.environment().put("WEIR_API_TOKEN", token);
    builder.environment().put("WEIR_DATA_DIR", folder.resolve("data").toString());
    return builder.start();
  }
}
