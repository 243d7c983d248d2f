package dev.weir.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.testservers.PostgresServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** As {@link NamesTest}, for what PostgreSQL does differently. */
final class NamesIT {
  private final PostgresServer server = PostgresServer.shared();
  private Workspace workspace;

  @BeforeEach
  void makeWorkspace(@TempDir Path directory) {
    workspace = new Workspace(directory);
  }

  @Test
  void keysThatDifferInCaseGetTheColumnThatTheUserAdds() throws IOException {
    workspace.write("in.jsonl", "{\"id\":1,\"e\":\"trade\"}\n{\"id\":1,\"E\":1700}\n");
    Path file = pipeline("in.jsonl", "spellings");
    workspace.weir("run", file);
    assertThat(server.query("SELECT id || e FROM spellings")).containsExactly("1trade");

    server.query("ALTER TABLE spellings ADD \"E\" bigint");
    workspace.weir("errors", "replay", file, "--overwrite").exits(0);

    assertThat(server.query("SELECT id || e || \"E\" FROM spellings"))
        .containsExactly("1trade1700");
  }

  @Test
  @Tag("safe-output")
  void cellThatIsTooLongForANameIsWithheld() throws IOException {
    workspace.write("in.csv", "id,someone " + "wrote at length ".repeat(4) + "\nx,y\n");

    String shown = workspace.weir("run", pipeline("in.csv", "cells"), "--verbose").exits(78).err();

    assertThat(shown + Files.readString(workspace.directory.resolve("data/names/history.jsonl")))
        .contains("no column of this name")
        .doesNotContain("someone");
  }

  private Path pipeline(String path, String table) throws IOException {
    return workspace.write(
        "names.yaml",
        """
        source: { file: { path: %s } }
        sink:
          jdbc: { url: '%s', user: postgres, password: %s, table: %s, create_table: true, key: [id] }
        """
            .formatted(path, server.url(), PostgresServer.PASSWORD, table));
  }
}
