package dev.weir.server;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import org.junit.jupiter.api.Test;

final class NewSinkTest extends ServerFixture {
  @Test
  void anEditWithANewSinkIsRefusedUntilItSaysWhatThatGets() {
    var vault = define("orders", "checkpoint: { interval: 10ms }\n");
    feed("orders", "{\"id\":1}");
    startServer();
    eventually(() -> Files.exists(data.resolve("orders/files.checkpoint")));
    String edit =
        """
        source: { file: { path: orders.jsonl, follow: true } }
        sink: { file: { path: copy.jsonl, batch: { linger: 1ms } } }
        """;

    write("orders.yaml", edit);
    awaitField("/pipelines/orders", "file_problems.0.code", "core.configuration.invalid");
    assertThat(get("/pipelines/orders").toString()).contains("--from-here");
    feed("orders", "{\"id\":2}");
    eventually(() -> vault.rows.size() == 2);

    write("orders.yaml", edit + "pipeline: { on_new_sink: start_over }\n");
    String both = "{\"id\":1}\n{\"id\":2}\n";
    eventually(() -> folder.resolve("copy.jsonl").toFile().length() == both.length());
    assertThat(folder.resolve("copy.jsonl")).hasContent(both);
  }
}
