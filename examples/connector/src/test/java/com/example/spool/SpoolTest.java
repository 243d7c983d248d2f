package com.example.spool;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.api.sink.Sink;
import dev.weir.api.type.Row;
import dev.weir.json.Json;
import dev.weir.json.JsonSettings;
import dev.weir.testkit.DrivenSink;
import dev.weir.testkit.SinkContract;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The contract brings the tests that every sink must pass. */
final class SpoolTest extends SinkContract {
  @TempDir Path folder;

  @Override
  protected Sink emptySink() {
    return new SpoolBuilder().directory(folder).build();
  }

  @Override
  protected List<Row> stored() throws IOException {
    List<Row> rows = new ArrayList<>();
    try (DirectoryStream<Path> files = Files.newDirectoryStream(folder, "*.jsonl")) {
      for (Path file : files) {
        Files.readAllLines(file).stream().map(Json.parser(JsonSettings.DEFAULT)).forEach(rows::add);
      }
    }
    return rows;
  }

  @Override
  protected boolean deduplicates() {
    return true;
  }

  @Test
  void aRowThatIsTooLongSparesTheOthers(@TempDir Path state) throws IOException {
    Sink narrow = new Spool(folder, 20);
    try (DrivenSink<Row> sink = new DrivenSink<>(narrow, Row.class, state)) {
      assertThat(sink.deliver(List.of(Row.of("a", "x".repeat(20)), Row.of("a", "short"))))
          .containsOnlyKeys(0);
    }
    assertThat(stored()).containsExactly(Row.of("a", "short"));
  }
}
