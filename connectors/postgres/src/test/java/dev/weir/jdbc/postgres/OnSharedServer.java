package dev.weir.jdbc.postgres;

import dev.weir.testservers.PostgresServer;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** Gives each test its {@link Upstream} on the shared server. */
abstract class OnSharedServer {
  Upstream upstream;

  @BeforeEach
  void makeSchema(@TempDir Path state) {
    upstream = new Upstream(PostgresServer.shared(), state);
  }

  @AfterEach
  void dropSchema() {
    upstream.close();
  }
}
