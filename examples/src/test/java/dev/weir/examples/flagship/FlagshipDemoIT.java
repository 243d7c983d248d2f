package dev.weir.examples.flagship;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

final class FlagshipDemoIT {
  @Test
  @Tag("exact-values")
  void writesAndShowsExactlyTheExpectedRows(@TempDir Path dataDirectory) {
    ByteArrayOutputStream output = new ByteArrayOutputStream();

    boolean succeeded = FlagshipDemo.run(dataDirectory, new PrintStream(output, true, UTF_8));

    assertThat(output.toString(UTF_8)).contains("METRIC_0", "All 147000 rows equal expected.sql");
    assertThat(succeeded).isTrue();
  }
}
