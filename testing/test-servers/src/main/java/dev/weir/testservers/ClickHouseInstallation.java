package dev.weir.testservers;

import static dev.weir.testservers.Commands.unchecked;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/**
 * ClickHouse's own library build (chDB), with a {@code main} that makes it {@code clickhouse
 * local}. The library is built for x86-64, so other machines emulate it.
 */
final class ClickHouseInstallation {
  private static final String VERSION = "26.7.3-stable.1";
  private static final String LAUNCHER =
      """
      #include <stdio.h>

      extern void *chdb_query_cmdline(int, char **);
      extern const char *chdb_result_error(void *);

      /* The query never ends, so to return at all is to fail. */
      int main(int count, char **arguments) {
        void *outcome = chdb_query_cmdline(count, arguments);
        if (outcome && chdb_result_error(outcome)) puts(chdb_result_error(outcome));
        return 1;
      }
      """;

  private ClickHouseInstallation() {}

  /** The command line of {@code clickhouse local} with these arguments. */
  static List<String> command(String... arguments) {
    Path home = Cache.install("clickhouse-" + VERSION, ClickHouseInstallation::install);
    return Emulation.command(
        Path.of("/usr/x86_64-linux-gnu"), home.resolve("clickhouse"), arguments);
  }

  private static void install(Path home) {
    String archive = "chdb-lib-linux-x64-gnu-" + VERSION + ".tgz";
    Commands.run(home, "npm", "pack", "@chdb/lib-linux-x64-gnu@" + VERSION);
    Commands.run(home, "tar", "-xzf", archive, "--strip-components=1", "package/libchdb.so");
    unchecked(() -> Files.deleteIfExists(home.resolve(archive)));
    unchecked(() -> Files.writeString(home.resolve("main.c"), LAUNCHER));
    String compiler = Emulation.IS_NEEDED ? "x86_64-linux-gnu-gcc" : "gcc";
    Commands.run(
        home, compiler, "main.c", "-o", "clickhouse", "-L.", "-lchdb", "-Wl,-rpath,$ORIGIN");
  }
}
