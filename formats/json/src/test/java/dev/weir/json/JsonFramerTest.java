package dev.weir.json;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.api.format.Read;
import dev.weir.api.source.Framing;
import dev.weir.api.source.Framing.Frame;
import dev.weir.api.type.Row;
import dev.weir.toolkit.framing.LineFraming;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

final class JsonFramerTest {
  private static final JsonSettings SMALL = JsonSettings.DEFAULT.withMaxRecordSize(30);

  @Test
  void arrayGivesItsElementsWithTheirLines() throws IOException {
    assertThat(frames("\uFEFF [\r\n{\"a\":\"],\\\"\"},\n {\"b\":[1,\n{}]} , 7\n]\n", 0))
        .containsExactly("2:{\"a\":\"],\\\"\"}", "3:{\"b\":[1,\n{}]}", "4:7");
    assertThat(frames("[ ]", 0)).isEmpty();
  }

  @Test
  void prettyPrintedObjectsFollowEachOther() throws IOException {
    assertThat(frames("{\n\"a\":1\n}\n{\n}", 0)).containsExactly("1:{\n\"a\":1\n}", "4:{\n}");
  }

  @Test
  void linesStayLinesEvenIfTheFirstIsNoObject() throws IOException {
    assertThat(frames("[1,\n{\"a\":1}", 0)).containsExactly("1:[1,", "2:{\"a\":1}");
  }

  @Test
  void elementOverTheLimitDoesNotDerailTheNext() throws IOException {
    String kept = "{\"a\":\"" + "x".repeat(99) + "\"}";
    assertThat(frames("[" + kept + ",{}]", 0)).containsExactly("1:" + kept, "1:{}");
    assertThat(frames("[{\"a\":\"" + "x".repeat(LineFraming.wholeLimit(30)) + "\"},{}]", 0))
        .containsExactly("1:defect", "1:{}");
  }

  @Test
  @Tag("no-silent-drop")
  void arrayThatIsCutShortSaysSoOnce() throws IOException {
    assertThat(frames("[{},", 0)).containsExactly("1:{}", "1:defect");
    assertThat(frames("[{},{\"a\"", 0)).containsExactly("1:{}", "1:{\"a\"");
  }

  @Test
  void resumingPassesOverEarlierElements() throws IOException {
    assertThat(frames("[{\"a\":1},\n{\"a\":2}]", 8)).containsExactly("2:{\"a\":2}");
  }

  @Test
  void otherEncodingsAreReadWhenNamed() throws IOException {
    Charset utf16 = StandardCharsets.UTF_16;
    Framing.Framer framer =
        new JsonFormat(SMALL.withEncoding(utf16))
            .framing()
            .open(new ByteArrayInputStream("{\"é\":1}\n".getBytes(utf16)), 0);

    assertThat(UTF_8.decode(framer.next().bytes()).toString()).isEqualTo("{\"é\":1}");
  }

  @Test
  void messageThatIsAnArrayGivesEachOfItsObjects() {
    JsonReader reader = new JsonReader(SMALL);
    var root = ((Read.Schemaless<JsonReader>) reader.expectedSchemas().getFirst().root()).plain();

    assertThat(JsonReaderTest.read(reader, "[{\"a\":1}, {\"a\":2}]".getBytes(UTF_8)))
        .isEqualTo(Row.of("a", 1L));
    assertThat(reader.nextRecord()).isTrue();
    assertThat(root.read().apply(reader)).isEqualTo(Row.of("a", 2L));
    assertThat(reader.nextRecord()).isFalse();
    assertThatThrownBy(() -> JsonReaderTest.read(reader, "[{},{}".getBytes(UTF_8)))
        .hasMessageContaining("closing bracket");
  }

  private static List<String> frames(String text, long resumeOffset) throws IOException {
    Framing.Framer framer =
        new JsonFormat(SMALL)
            .framing()
            .open(new ByteArrayInputStream(text.getBytes(UTF_8)), resumeOffset);
    List<String> frames = new ArrayList<>();
    for (Frame frame = framer.next(); frame != null; frame = framer.next()) {
      frames.add(
          frame.line() + ":" + (frame.defect() == null ? UTF_8.decode(frame.bytes()) : "defect"));
    }
    return frames;
  }
}
