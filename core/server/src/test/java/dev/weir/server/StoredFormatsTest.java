package dev.weir.server;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

/** A sample that a released Weir has written. It is never made anew. */
final class StoredFormatsTest extends ServerFixture {
  @Test
  void pipelineThatWasStoppedBeforeAnUpgradeStaysStopped() throws IOException {
    Files.copy(
        Path.of("src/test/resources/released-data/orders/stopped"),
        Files.createDirectory(data.resolve("orders")).resolve("stopped"));
    define("orders", "");

    startServer();

    assertThat(get("/pipelines/orders"))
        .containsEntry("status", "stopped")
        .containsEntry("stopped_by_user", true);
  }
}
