package dev.weir.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.cli.Workspace.Result;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Follows docs/getting-started.md with the page's own files, and finds each output on the page. */
final class GettingStartedTest {
  private Workspace workspace;
  private String page;

  @BeforeEach
  void saveTheInput(@TempDir Path directory) throws IOException {
    workspace = new Workspace(directory);
    page = Files.readString(Workspace.CHECKOUT.resolve("docs/getting-started.md"));
    workspace.write("orders.csv", block("csv"));
  }

  @Test
  void pipelineFileAndRecordAreMendedAndReplayed() throws IOException, SQLException {
    Path file = workspace.write("orders.yaml", block("yaml"));
    assertThat(workspace.weir("run", file).exits(0).err())
        .contains("read 5, written 2, filtered 1, skipped 0, errors 2");

    workspace.write("orders.yaml", block("yaml").replace("price > 0", "price >= 0"));
    assertShown(workspace.weir("errors", "replay", file, "--stage", "priced"));

    String stored = workspace.weir("errors", "show", file, "--json").exits(0).out();
    Path edit = workspace.write("fix.jsonl", stored.replace("Grace,two", "Grace,2"));
    assertShown(workspace.weir("errors", "replay", file, "--from", edit));
    assertShown(workspace.weir("errors", "summary", file));

    String rows = "SELECT concat_ws('|', id, customer, quantity, price, total) FROM orders";
    assertShown(String.join("\n", workspace.query("orders.db", rows)) + "\n");
  }

  @Test
  void programIsMendedAndReplays() throws Exception {
    assertShown(launch(block("java")));
    assertShown(launch(block("java").replace("<= 0", "< 0"), "priced"));
  }

  private String launch(String program, String... arguments) throws Exception {
    List<String> command =
        new ArrayList<>(
            List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "--enable-native-access=ALL-UNNAMED",
                "-cp",
                System.getProperty("java.class.path"),
                workspace.write("Orders.java", program).toString()));
    command.addAll(List.of(arguments));
    Process process =
        new ProcessBuilder(command)
            .directory(workspace.directory.toFile())
            .redirectErrorStream(true)
            .start();
    String output = new String(process.getInputStream().readAllBytes(), UTF_8);
    assertThat(process.waitFor()).as(output).isZero();
    return output;
  }

  private void assertShown(Result result) {
    assertShown(result.exits(0).out() + result.err());
  }

  /** The output is all that the page has between a command and the next, or the block's end. */
  private void assertShown(String output) {
    assertThat(page).containsPattern("\n\\$ .*\n" + Pattern.quote(output) + "(\\$ |```)");
  }

  private String block(String language) {
    return Pattern.compile("(?ms)^```" + language + "\n(.*?)^```")
        .matcher(page)
        .results()
        .findFirst()
        .orElseThrow()
        .group(1);
  }
}
