package dev.weir.file;

import dev.weir.api.format.Format;
import dev.weir.api.format.FormatReader;
import dev.weir.api.sink.Sink;
import dev.weir.api.source.Payload;
import dev.weir.api.type.Row;
import dev.weir.binding.Binder;
import dev.weir.binding.Decoder;
import dev.weir.binding.Shape;
import dev.weir.json.Json;
import dev.weir.testkit.DrivenReader;
import dev.weir.testkit.SinkContract;
import dev.weir.testkit.TestContext;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.io.TempDir;

/** What the file sink writes as JSON Lines, the file source reads back. */
final class JsonFilesTest extends SinkContract {
  @TempDir Path folder;
  @TempDir Path state;

  @Override
  protected Sink emptySink() {
    return new FileSink(FileSinkSettings.builder().directory(folder).build(), Json.linesWriter());
  }

  @Override
  protected List<Row> stored() {
    Format format = Json.lines(Row.class).format();
    TestContext context = new TestContext(state).withFraming(format.framing());
    try (DrivenReader reader = new DrivenReader(FileSource.of(folder).connect(context), 0)) {
      List<Payload> payloads =
          reader.readToEnd().stream().<Payload>flatMap(batch -> batch.payloads().stream()).toList();
      return decode(payloads, format.open(List.of(), context));
    }
  }

  private static <C> List<Row> decode(List<Payload> payloads, FormatReader<C> reader) {
    Decoder<C, Row> decoder =
        Binder.decoder(reader.expectedSchemas().getFirst().root(), Shape.of(Row.class));
    return payloads.stream()
        .map(
            payload -> {
              reader.begin(payload);
              return decoder.decode(reader.cursor());
            })
        .toList();
  }
}
