package dev.weir.file;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.APPEND;

import dev.weir.api.source.Framing;
import dev.weir.api.source.PolledBatch;
import dev.weir.api.source.Source;
import dev.weir.testkit.DrivenReader;
import dev.weir.testkit.TestContext;
import dev.weir.toolkit.framing.LineFraming;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.io.TempDir;

/** A folder of input, and sources that read it as lines. */
abstract class SourceFixture {
  private static final Framing LINES = new LineFraming(1 << 20, true);

  @TempDir Path folder;
  @TempDir Path state;

  TestContext context() {
    return new TestContext(state).withFraming(LINES);
  }

  FileSourceSettings.Builder reading(String glob) {
    return FileSourceSettings.builder().path(folder.resolve(glob));
  }

  DrivenReader open(Source source) {
    return new DrivenReader(source.connect(context()), 0);
  }

  /** A whole run that commits. */
  List<String> run(FileSourceSettings.Builder settings) {
    try (DrivenReader reader = open(new FileSource(settings.build()))) {
      return texts(reader.deliverToEnd());
    }
  }

  /** Reads and commits until at least so many payloads have come. */
  static List<String> take(DrivenReader reader, int count) {
    List<String> texts = new ArrayList<>();
    while (texts.size() < count) {
      PolledBatch batch = reader.nextWithPayloads();
      texts.addAll(texts(List.of(batch)));
      reader.commit(batch.lane(), batch.nextOffset());
    }
    return texts;
  }

  static List<String> texts(List<PolledBatch> batches) {
    return batches.stream()
        .flatMap(batch -> batch.payloads().stream())
        .map(payload -> UTF_8.decode(payload.value().duplicate()).toString())
        .toList();
  }

  Path write(String name, String text) throws IOException {
    Files.createDirectories(folder.resolve(name).getParent());
    return Files.writeString(folder.resolve(name), text);
  }

  void append(String name, String text) throws IOException {
    Files.writeString(folder.resolve(name), text, APPEND);
  }

  void rename(String from, String to) throws IOException {
    Files.move(folder.resolve(from), folder.resolve(to));
  }
}
