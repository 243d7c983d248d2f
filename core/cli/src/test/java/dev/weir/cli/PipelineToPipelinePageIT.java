package dev.weir.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.weir.RunningPipeline;
import dev.weir.testservers.Ports;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs the page's two pipelines against each other, and the example that it names. */
final class PipelineToPipelinePageIT extends PageContract {
  private static final String SHOWN = "127.0.0.1:7070";

  private final String address = "127.0.0.1:" + Ports.free();

  @Override
  void run(DocumentedPipeline pipeline) throws Exception {
    Path other = workspace.write("other.yaml", counterpartOf(pipeline).replace(SHOWN, address));
    replace(SHOWN, address);
    workspace.write("orders.jsonl", "{\"id\":1,\"total\":4.50}\n");
    boolean receives = pipeline.yaml().contains("listen");
    send(receives ? other : file, receives ? file : other);
    assertThat(linesIn("received")).containsExactly("{\"id\":1,\"total\":4.50}");
  }

  @Test
  void theExampleSortsAnotherPipelinesErrors(@TempDir Path directory) throws IOException {
    workspace = new Workspace(directory);
    workspace.copy(Workspace.CHECKOUT.resolve("examples/error-triage"));
    workspace.environment.putAll(Map.of("TRIAGE", address, "LINK_SECRET", "secret"));
    send(directory.resolve("orders.yaml"), directory.resolve("triage.yaml"));
    assertThat(linesIn("refunds")).singleElement().asString().contains("\"line\":3", "-15.50");
    assertThat(linesIn("others")).singleElement().asString().contains("\"stage\":\"decode\"");
  }

  private static String counterpartOf(DocumentedPipeline pipeline) throws IOException {
    return DocumentedPipeline.all().stream()
        .filter(each -> each.page().equals(pipeline.page()) && !each.equals(pipeline))
        .findFirst()
        .orElseThrow()
        .yaml();
  }

  private void send(Path sender, Path receiver) {
    try (RunningPipeline running = workspace.load(receiver).pipeline().start()) {
      await().atMost(Duration.ofMinutes(1)).until(() -> running.health().isReady());
      workspace.weir("run", sender).exits(0);
    }
  }

  private List<String> linesIn(String folder) throws IOException {
    List<String> lines = new ArrayList<>();
    for (String name : workspace.files()) {
      if (name.startsWith(folder + "/")) {
        lines.addAll(Files.readAllLines(workspace.directory.resolve(name)));
      }
    }
    return lines;
  }
}
