package dev.weir.csv;

import static dev.weir.csv.Tables.assertFailure;
import static dev.weir.csv.Tables.frames;
import static dev.weir.csv.Tables.readMessage;
import static dev.weir.csv.Tables.reader;
import static dev.weir.csv.Tables.settings;
import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.weir.api.factory.FormatFactory;
import dev.weir.api.format.InputSchema;
import dev.weir.api.source.Framing;
import dev.weir.api.source.Framing.Frame;
import dev.weir.api.type.Field;
import dev.weir.api.type.Row;
import dev.weir.api.type.Type;
import dev.weir.binding.Binder;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.ServiceLoader;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

final class FramingTest {
  private static final String FILE =
      "\uFEFFTitle\r\n\r\na;b\r\n1;\"x\r\ny\"\r\n\r\n2;é\r3;\"z\n4;w";

  private static String describe(Frame frame) {
    return frame.offset() + "/" + frame.line() + "/" + SampleRow.textOf(frame);
  }

  /** Gives one byte at a time and, if it has no end, fails where a growing file would block. */
  private static InputStream trickle(String text, boolean ends) {
    return new ByteArrayInputStream(text.getBytes(UTF_8)) {
      @Override
      public synchronized int read(byte[] into, int offset, int length) {
        assertThat(ends || pos < count).as("there is more to read").isTrue();
        return super.read(into, offset, Math.min(length, 1));
      }

      @Override
      public synchronized int available() {
        return 0;
      }
    };
  }

  @Test
  void framesHaveTheirBytesOffsetAndLineHoweverTheyArrive() {
    List<String> expected = List.of("17/4/1;\"x\r\ny\"", "29/7/2;é", "34/8/3;\"z", "39/9/4;w");
    assertThat(frames(FILE, CsvSettings.DEFAULT)).map(FramingTest::describe).isEqualTo(expected);
    assertThat(frames(trickle(FILE, true), 0, CsvSettings.DEFAULT))
        .map(FramingTest::describe)
        .isEqualTo(expected);
  }

  @Test
  @Tag("at-least-once")
  void resumingAfterAnyFrameGivesTheRest() throws IOException {
    List<String> all =
        frames(FILE, CsvSettings.DEFAULT).stream().map(FramingTest::describe).toList();
    Framing.Framer framer = Csv.of(Row.class).format().framing().open(trickle(FILE, true), 0);
    for (int done = 1; framer.next() != null; done++) {
      assertThat(frames(trickle(FILE, true), framer.offset(), CsvSettings.DEFAULT))
          .map(FramingTest::describe)
          .isEqualTo(all.subList(done, all.size()));
    }
    assertThat(framer.offset()).isEqualTo(FILE.getBytes(UTF_8).length);
  }

  @Test
  void aRowIsGivenWithoutWaitingForTheNext() throws IOException {
    for (CsvSettings.Builder settings :
        List.of(settings(), settings().types(Map.of("a", Type.INT64)))) {
      Framing framing = Csv.of(Row.class, settings.build()).format().framing();
      assertThat(framing.open(trickle("a,b\r1,\"x\"\r", false), 0).next().line()).isEqualTo(2);
    }
  }

  @Test
  void equalHeadersShareASchemaWhoseNotesDecodeARowAgain() {
    CsvSettings settings = settings().types(Map.of("a", Type.INT64)).build();
    CsvReader reader = reader(settings);
    InputSchema<CsvCursor> schema =
        reader.begin(Tables.payload(frames("a;b;\n1;x;", settings).getFirst()));
    assertThat(reader.begin(Tables.payload(frames("a;b;\n2;y;", settings).getFirst())))
        .isSameAs(schema);
    assertThat(Binder.rowType(schema.root()))
        .isEqualTo(
            Type.Struct.of(Field.of("a", Type.INT64).orNull(), Field.of("b", Type.TEXT).orNull()));
    assertThat(schema.decodingNotes())
        .isEqualTo(Map.of("header", "\"a\";\"b\";", "delimiter", ";"));
  }

  @Test
  void aMessageHoldsOneRowOrSeveral() {
    CsvReader named = reader(settings().columns(List.of("a", "b")).build());
    Row row = Row.of("a", "1", "b", "x");
    assertThat(named.expectedSchemas()).hasSize(1);
    assertThat(readMessage("1,x".getBytes(UTF_8), named)).containsExactly(row);
    assertThat(readMessage("1,x\n2\n1,x\n".getBytes(UTF_16), named))
        .hasSize(3)
        .startsWith(row)
        .endsWith(row);
    assertThat(readMessage("a,b\n1,x\n1,x".getBytes(UTF_8), reader(CsvSettings.DEFAULT)))
        .containsExactly(row, row);
  }

  @Test
  void aMessageWithAWrongHeaderIsBadData() {
    CsvReader reader = reader(settings().types(Map.of("a", Type.INT64)).build());
    for (String message : List.of("", "a,b", "1,x", "c,d\n1,x")) {
      assertFailure(
          catchThrowable(() -> readMessage(message.getBytes(UTF_8), reader)),
          "record.decode.failed",
          "columns");
    }
  }

  @Test
  void pipelineFilesCanNameBothFormats() {
    List<String> names = new ArrayList<>();
    for (FormatFactory<?> factory : ServiceLoader.load(FormatFactory.class)) {
      names.add(factory.name());
    }
    assertThat(names).containsExactly("csv", "tsv");
    assertThat(Csv.tsvWriter(CsvSettings.DEFAULT).fileExtension()).isEqualTo("tsv");
  }
}
