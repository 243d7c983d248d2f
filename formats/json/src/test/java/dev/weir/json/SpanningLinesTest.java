package dev.weir.json;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.api.source.Framing;
import dev.weir.api.source.Framing.Frame;
import dev.weir.toolkit.framing.LineFraming;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Documents that span lines, and lines that only begin like one. */
@Tag("no-silent-drop")
final class SpanningLinesTest {
  private static final String NESTED =
      "{ \"a\" : [ { \"b\" : \"}\\\"{\" } , { } ] , \"c\" : { \"d\" : [ [ 1 ] , 2 ] } }";
  private static final String FEATURES =
      "{\"features\":[\n{\"id\":1},\n{\"id\":2},\n{\"id\":3}\n]}";
  private static final String GOOD = "{\"ok\":1}";

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{\"a\": 1,\n \"b\": 2}",
        FEATURES,
        "{\"a\":\"}\",\"b\":{\"c\":1}\n,\"d\":2}",
        "{\"features\":[\n{\"id\":1}\n]}",
        "{\"features\":[{\"id\":1}\n,{\"id\":2}\n]}",
        "{\"a\":\n{\"b\":1}\n}"
      })
  void aDocumentIsOneRecordWhereverItStands(String document) throws IOException {
    assertThat(records(document)).containsExactly(document);
    assertThat(records(String.join("\r\n", GOOD, document, document, GOOD)))
        .containsExactly(GOOD, document, document, GOOD);
  }

  @Test
  void aDocumentMayBreakItsLinesAnywhere() throws IOException {
    Random random = new Random(1);
    for (int i = 0; i < 300; i++) {
      StringBuilder broken = new StringBuilder();
      NESTED
          .chars()
          .forEach(c -> broken.append(c == ' ' && random.nextBoolean() ? '\n' : (char) c));
      String document = broken.toString();

      assertThat(records(document + "\n" + document)).containsExactly(document, document);
    }
  }

  @Test
  void aLineThatIsCutAnywhereCostsOnlyItself() throws IOException {
    String line = NESTED.replace(" ", "");
    for (int length = 1; length < line.length(); length++) {
      for (String part : List.of(line.substring(0, length), line.substring(length))) {
        for (List<String> lines :
            List.of(
                List.of(GOOD, part, GOOD, GOOD),
                List.of(GOOD, part, GOOD),
                List.of(GOOD, GOOD, part))) {
          assertThat(records(String.join("\n", lines))).isEqualTo(lines);
        }
      }
      List<String> first = List.of(line.substring(0, length), GOOD, "{\"a\":[", GOOD, GOOD);
      assertThat(records(String.join("\n", first))).isEqualTo(first);
    }
  }

  @Test
  void noPartOfADamagedDocumentPassesForARecord() throws IOException {
    for (String damaged :
        List.of(FEATURES.replace("\n]}", ""), FEATURES.replace("{\"id\":2},", "{\"id\":2}"))) {
      assertThat(records(damaged)).containsExactly(damaged);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"{\n  \"a\": [\n    {\"b\": 1}", "{\"a\": 1,\n \"b\": 2"})
  void aDocumentThatIsCutShortSparesTheNext(String cut) throws IOException {
    assertThat(records(cut + "\n{\n  \"a\": 2\n}\n"))
        .map(String::strip)
        .containsExactly(cut, "{\n  \"a\": 2\n}");
  }

  @Test
  void anElementThatIsCutShortSparesTheRestOfItsArray() throws IOException {
    assertThat(records("[\n  {\"a\": 1,\n  {\"a\": 2}\n]"))
        .map(String::strip)
        .containsExactly("{\"a\": 1,", "{\"a\": 2}");
  }

  @Test
  @Tag("at-least-once")
  void resumingAfterAnyRecordGivesTheRest() throws IOException {
    String text = String.join("\n", GOOD, "{\"a\":", GOOD, FEATURES, "{\"a\":1,\n\"b\"", GOOD);
    List<String> all = records(text);
    Framing.Framer framer = open(stream(text), 0);
    for (int done = 1; framer.next() != null; done++) {
      assertThat(records(open(stream(text), framer.offset()))).isEqualTo(all.subList(done, 6));
    }
  }

  @Test
  void aDocumentIsGivenWithoutWaitingForTheNext() throws IOException {
    InputStream waiting =
        new InputStream() {
          @Override
          public int read() {
            throw new AssertionError("would wait");
          }

          @Override
          public int read(byte[] into, int offset, int length) {
            return read();
          }
        };

    assertThat(open(new SequenceInputStream(stream(FEATURES + "\n"), waiting), 0).next().line())
        .isEqualTo(1);
  }

  @Test
  @Tag("bounded-memory")
  void aLargeDocumentIsKeptWholeUpToALimit() throws IOException {
    String element = "{\"a\":\"" + "x".repeat(1 << 20) + "\"},\n";
    String kept = "{\"f\":[\n" + element + "{}\n]}";
    String cutOff =
        "{\"f\":[\n" + element.repeat(LineFraming.wholeLimit(100) >> 20) + element + "{}\n]}";

    assertThat(records(String.join("\n", kept, cutOff, GOOD)))
        .containsExactly(kept, "defect", GOOD);
  }

  private static InputStream stream(String text) {
    return new ByteArrayInputStream(text.getBytes(UTF_8));
  }

  private static Framing.Framer open(InputStream in, long resumeOffset) {
    return new JsonFormat(JsonSettings.DEFAULT.withMaxRecordSize(100))
        .framing()
        .open(in, resumeOffset);
  }

  private static List<String> records(String text) throws IOException {
    return records(open(stream(text), 0));
  }

  private static List<String> records(Framing.Framer framer) throws IOException {
    List<String> records = new ArrayList<>();
    for (Frame frame = framer.next(); frame != null; frame = framer.next()) {
      records.add(frame.defect() == null ? UTF_8.decode(frame.bytes()).toString() : "defect");
    }
    return records;
  }
}
