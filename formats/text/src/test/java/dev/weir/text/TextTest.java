package dev.weir.text;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.api.error.WeirException;
import dev.weir.api.format.OutputBuffer;
import dev.weir.api.format.RowFormat;
import dev.weir.api.sink.SinkContext;
import dev.weir.api.source.Framing;
import dev.weir.api.source.Framing.Frame;
import dev.weir.api.source.Lane;
import dev.weir.api.source.Payload;
import dev.weir.api.type.Field;
import dev.weir.api.type.Row;
import dev.weir.api.type.Type;
import dev.weir.binding.Binder;
import dev.weir.binding.Shape;
import dev.weir.testkit.TestContext;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

final class TextTest {
  private static final Lane LANE = new Lane("test", "0");
  private static final SinkContext ANY_ROWS = context(Type.Struct.OPEN);

  private static SinkContext context(Type.Struct type) {
    return new TestContext(Path.of("unused")).withRecordType(type);
  }

  private record TestPayload(Lane lane, long offset, ByteBuffer value, long line)
      implements Payload {}

  /** The line, or the message of its failure. */
  private static Object decode(Payload payload, TextSettings settings) {
    TextReader reader = new TextReader(settings);
    try {
      return Binder.decoder(reader.begin(payload).root(), Shape.of(Row.class))
          .decode(reader)
          .get("line");
    } catch (WeirException failure) {
      return failure.getMessage();
    }
  }

  private static List<Object> read(byte[] file, TextSettings settings) throws IOException {
    Framing.Framer framer =
        Text.lines(Row.class, settings).format().framing().open(new ByteArrayInputStream(file), 0);
    List<Object> lines = new ArrayList<>();
    for (Frame frame = framer.next(); frame != null; frame = framer.next()) {
      lines.add(decode(new TestPayload(LANE, 0, frame.bytes(), frame.line()), settings));
    }
    return lines;
  }

  private static String write(RowFormat.Encoding encoding, Row... rows) {
    OutputBuffer out = new OutputBuffer();
    List.of(rows).forEach(encoding.newEncoder(out)::encode);
    return new String(out.toByteArray(), UTF_8);
  }

  @Test
  void eachLineIsARecordInAnyEncoding() throws IOException {
    String file = " é \r\n\nlast";
    TextSettings latin = TextSettings.DEFAULT.withEncoding(ISO_8859_1);
    assertThat(read(file.getBytes(UTF_8), TextSettings.DEFAULT)).containsExactly(" é ", "", "last");
    assertThat(read(file.getBytes(UTF_16), TextSettings.DEFAULT))
        .containsExactly(" é ", "", "last");
    assertThat(read(file.getBytes(ISO_8859_1), latin.withSkipBlankLines(true)))
        .containsExactly(" é ", "last");
  }

  @Test
  @Tag("exact-values")
  void badBytesFailTheirLineAlone() throws IOException {
    List<Object> lines = read("é\nnext".getBytes(ISO_8859_1), TextSettings.DEFAULT);
    assertThat(lines.getFirst()).asString().contains("record.decode.failed", "setting: encoding");
    assertThat(lines.getLast()).isEqualTo("next");
  }

  @Test
  void aMessageIsOneRecord() {
    Payload message = new TestPayload(LANE, 0, ByteBuffer.wrap("é\nb".getBytes(ISO_8859_1)), 0);
    assertThat(decode(message, TextSettings.DEFAULT.withEncoding(ISO_8859_1))).isEqualTo("é\nb");
    assertThat(decode(message, TextSettings.DEFAULT.withMaxRecordSize(2)))
        .asString()
        .contains("max_record_size");
    assertThat(write(Text.writer().openMessages("topic", ANY_ROWS), Row.of("line", "a\nb")))
        .isEqualTo("a\nb");
  }

  @Test
  void aKnownTypeOfSeveralFieldsIsRefusedBeforeAnyRow() {
    Type.Struct type = Type.Struct.of(Field.of("a", Type.TEXT), Field.of("b", Type.TEXT));
    assertThatThrownBy(() -> Text.writer().openStream(context(type)))
        .hasMessageStartingWith("core.schema.mismatch");
  }

  @Test
  void theOnlyFieldIsWrittenAsALine() {
    RowFormat.Layout layout = Text.writer(TextSettings.DEFAULT).openStream(ANY_ROWS);
    assertThat(write(layout, Row.of("line", "a"), Row.of("n", 1L), Row.of("line", "")))
        .isEqualTo("a\n1\n\n");
  }

  @Test
  @Tag("exact-values")
  void whatIsNotOneLineIsAnError() {
    RowFormat.Layout layout = Text.writer().openStream(ANY_ROWS);
    assertThatThrownBy(() -> write(layout, Row.of("line", "a\nb")))
        .hasMessageStartingWith("record.value.invalid");
    assertThatThrownBy(() -> write(layout, Row.of("line", "a", "n", 1L)))
        .hasMessageStartingWith("record.field.unknown");
    assertThatThrownBy(() -> write(layout, Row.of("line", null)))
        .hasMessageStartingWith("record.field.missing");
  }
}
