package dev.weir.cli;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.FutureTask;
import java.util.logging.Level;
import java.util.logging.Logger;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

/**
 * Plants secrets in settings and records, makes connectors fail, and looks for the secrets in all
 * that comes out. Error records may hold the record's, and nothing may hold those of settings.
 */
@Tag("safe-output")
abstract class SecretsContract {
  /** Part of every secret of the settings. */
  static final String CREDENTIAL = "s3cr3t";

  /** Part of every record. */
  static final String CONTENT = "pr1vate";

  static final String RECORD = "{\"id\": 1, \"name\": \"" + CONTENT + "\"}\n";

  private static final String FILLED_IN = "s3cr3t-written-${HIDDEN}-${file:hidden.txt}";
  private static final String API_TOKEN = "s3cr3t-of-the-api";
  private static final Pattern API = Pattern.compile("/readyz on (\\S+)");
  private static final Pattern ENDED = Pattern.compile("\"status\":\"(failed|degraded|finished)\"");
  private static final String IMPATIENT =
      """
      pipeline: { threads: 1 }
      retry: { max_attempts: 1 }
      recovery: { max_retries: 1, min_delay: 1ms }
      """;

  static FaultyServers servers;

  private final InputStream processIn = System.in;
  Workspace workspace;

  /**
   * A way in which a connector fails.
   *
   * @param role {@code source}, {@code format} or {@code sink}
   * @param settings in which {@code SECRET} is a value that is partly written, partly a variable's
   *     and partly a file's
   * @param code what it must fail with, which shows that it came as far as it was meant to
   */
  record Case(String role, String connector, String code, String settings) {
    /** From lines with the components in order, parted by spaces. */
    static List<Case> table(String lines) {
      return lines
          .lines()
          .filter(line -> !line.isBlank())
          .map(line -> line.split(" +", 4))
          .map(words -> new Case(words[0], words[1], words[2], words[3]))
          .toList();
    }

    boolean isOfARecord() {
      return code.startsWith("record.");
    }
  }

  abstract List<Case> cases();

  /** What takes the place of these words in the settings, as do those of {@link FaultyServers}. */
  Map<String, String> addresses() {
    return Map.of();
  }

  @BeforeAll
  static void startServers() throws IOException {
    servers = new FaultyServers();
  }

  @AfterAll
  static void stopServers() throws IOException {
    servers.close();
  }

  @BeforeEach
  final void plant(@TempDir Path directory) throws IOException {
    workspace = new Workspace(directory);
    workspace.environment.put("HIDDEN", "s3cr3t-variable");
    workspace.environment.put("WEIR_API_TOKEN", API_TOKEN);
    workspace.write("hidden.txt", "s3cr3t-file\n");
    workspace.write("in.jsonl", RECORD);
    workspace.write("in.bad", "\"" + CONTENT + "\" and more\n");
  }

  @AfterEach
  final void restoreInput() {
    System.setIn(processIn);
  }

  @TestFactory
  final Stream<DynamicTest> commandsShowNoSecret() {
    return IntStream.range(0, cases().size())
        .mapToObj(i -> dynamicTest(cases().get(i).toString(), () -> runCommands(i)));
  }

  @Test
  final void aServerShowsNoSecret() throws Exception {
    for (int i = 0; i < cases().size(); i++) {
      write(i, "");
    }

    try (Serving server = new Serving()) {
      for (int i = 0; i < cases().size(); i++) {
        String name = "case-" + i;
        String path = "/api/v1/pipelines/" + name;
        await()
            .alias(cases().get(i).toString())
            .pollDelay(Duration.ZERO)
            .atMost(Duration.ofMinutes(1))
            .until(() -> hasFailed(name, server.get(path, true), server.log()));
        assertSafe(server.get(path + "/history", true));
        assertSafe(server.get(path + "/stages", true));
        assertNoCredential(server.get(path + "/recent-errors", true));
        assertSafe(server.get(path + "/recent-errors", false));
      }
      server.assertPublicSideIsSafe();
      assertThat(server.log() + server.get("/metrics", false))
          .contains(cases().stream().map(Case::code).toList());
    }
    assertStateIsSafe(workspace.directory.resolve("data"));
  }

  private static boolean hasFailed(String name, String reply, String log) {
    // The server has no pipeline for a file that is not valid.
    return reply.startsWith("404") ? log.contains(name + ".yaml") : ENDED.matcher(reply).find();
  }

  private void runCommands(int number) throws IOException {
    Case each = cases().get(number);
    Path data = workspace.directory.resolve("data-" + number);
    workspace.environment.put("WEIR_DATA_DIR", data.toString());

    assertSafe(output("validate", write(number, ""), "--connect"));
    String run = output("run", write(number, ""), "--json");
    assertSafe(run);
    if (each.isOfARecord()) {
      assertThat(run).contains("\"errors\":1");
      run = output("run", write(number, "errors: { default_policy: fail }"), "--from-start");
      assertSafe(run);
    }
    assertThat(run).contains("ERROR " + each.code());
    assertStateIsSafe(data);
  }

  private String output(String command, Path file, String flag) {
    Workspace.Result result = workspace.weir(command, file, flag, "--verbose");
    return result.out() + result.err();
  }

  private Path write(int number, String more) throws IOException {
    Case each = cases().get(number);
    String section = "%s: { %s: { %s } }\n".formatted(each.role, each.connector, each.settings);
    String sink = "sink: { file: { path: out-" + number + ".jsonl } }\n";
    String yaml =
        switch (each.role) {
          case "source" -> section + formatOf(each.connector) + sink;
          case "format" -> "source: { file: { path: in.bad } }\n" + section + sink;
          default -> "source: { file: { path: in.jsonl } }\n" + section;
        };
    System.setIn(new ByteArrayInputStream(CONTENT.getBytes(UTF_8)));
    return write("case-" + number, yaml + more);
  }

  final Path write(String name, String yaml) throws IOException {
    Map<String, String> addresses = new HashMap<>(servers.addresses());
    addresses.putAll(addresses());
    for (var address : addresses.entrySet()) {
      yaml = yaml.replace(address.getKey(), address.getValue());
    }
    return workspace.write(name + ".yaml", IMPATIENT + yaml.replace("SECRET", FILLED_IN));
  }

  private static String formatOf(String source) {
    return List.of("postgres", "weir").contains(source) ? "" : "format: json\n";
  }

  final void assertStateIsSafe(Path data) throws IOException {
    if (!Files.exists(data)) {
      return;
    }
    try (Stream<Path> files = Files.walk(data)) {
      for (Path file : files.filter(Files::isRegularFile).toList()) {
        String content = Files.readString(file, ISO_8859_1);
        if (file.getParent().endsWith("errors")) {
          assertNoCredential(content);
        } else {
          assertSafe(content);
        }
      }
    }
  }

  /** None of these failures is a bug, so each has a code of its own. */
  static void assertSafe(String output) {
    assertNoCredential(output);
    assertThat(output).doesNotContain(spellings(CONTENT)).doesNotContain("core.internal.failure");
  }

  static void assertNoCredential(String output) {
    assertThat(output).doesNotContain(spellings(CREDENTIAL));
  }

  /** Plain, and in Base64 at each of the three places at which it may start. */
  private static List<String> spellings(String secret) {
    Stream<String> encoded =
        IntStream.range(0, 3)
            .mapToObj(
                shift ->
                    Base64.getEncoder()
                        .encodeToString((" ".repeat(shift) + secret).getBytes(UTF_8))
                        .substring((shift * 8 + 5) / 6, (shift + secret.length()) * 8 / 6));
    return Stream.concat(Stream.of(secret), encoded).toList();
  }

  /** {@code weir serve} on the workspace, with every level of its log on. */
  final class Serving implements AutoCloseable {
    private final Logger logger = Logger.getLogger("dev.weir");
    private final StringWriter log = new StringWriter();
    private final HttpClient client = HttpClient.newHttpClient();
    private final FutureTask<Integer> exitCode = new FutureTask<>(this::serve);
    private final Thread thread = Thread.ofPlatform().start(exitCode);
    private final String url;

    Serving() {
      await().atMost(Duration.ofMinutes(1)).until(() -> API.matcher(log()).find());
      logger.setLevel(Level.ALL);
      url = API.matcher(log()).results().findFirst().orElseThrow().group(1);
    }

    String log() {
      return log.toString();
    }

    String get(String path, boolean withToken) throws IOException, InterruptedException {
      return send(HttpRequest.newBuilder(URI.create(url + path)), withToken ? API_TOKEN : "s3cr3t");
    }

    /** The reply's status, headers and body. */
    String send(HttpRequest.Builder request, String token)
        throws IOException, InterruptedException {
      HttpResponse<String> reply =
          client.send(
              request.header("Authorization", "Bearer " + token).build(),
              HttpResponse.BodyHandlers.ofString());
      return reply.statusCode() + " " + reply.headers().map() + " " + reply.body();
    }

    void assertPublicSideIsSafe() throws IOException, InterruptedException {
      for (String path : List.of("/metrics", "/healthz", "/readyz", "/", "/api/v1/pipelines")) {
        assertSafe(get(path + "?token=" + CREDENTIAL, false));
      }
      assertSafe(get("/api/v1/pipelines", true));
    }

    @Override
    public void close() {
      client.close();
      thread.interrupt();
      assertThat(exitCode).succeedsWithin(Duration.ofMinutes(1)).isEqualTo(0);
      logger.setLevel(null);
      assertSafe(log());
    }

    private int serve() {
      Terminal terminal = new Terminal(new PrintWriter(log), new PrintWriter(log), false);
      String folder = workspace.directory.toString();
      return Weir.execute(
          terminal, workspace.environment, "serve", folder, "--listen=127.0.0.1:0", "--verbose");
    }
  }
}
