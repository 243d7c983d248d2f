package dev.weir.avro;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.management.ThreadMXBean;
import dev.weir.api.error.WeirException;
import dev.weir.api.format.Format;
import dev.weir.api.format.FormatReader;
import dev.weir.api.format.OutputBuffer;
import dev.weir.api.format.RowFormat;
import dev.weir.api.source.Framing;
import dev.weir.api.source.Framing.Frame;
import dev.weir.api.source.Lane;
import dev.weir.api.source.Payload;
import dev.weir.api.source.Preamble;
import dev.weir.api.type.Row;
import dev.weir.api.type.Type;
import dev.weir.binding.Binder;
import dev.weir.binding.Decoder;
import dev.weir.binding.Shape;
import dev.weir.binding.conversion.Conversion;
import dev.weir.testkit.TestContext;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.UUID;
import java.util.stream.LongStream;
import org.apache.avro.Schema;
import org.apache.avro.file.CodecFactory;
import org.apache.avro.file.DataFileStream;
import org.apache.avro.file.DataFileWriter;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.avro.generic.GenericRecord;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

final class ContainerTest {
  private static final Schema ITEM =
      new Schema.Parser()
          .parse(
              "{\"type\":\"record\",\"name\":\"Item\",\"fields\":[{\"name\":\"id\",\"type\":\"long\"}]}");
  private static final Format FORMAT = Avro.containers(Row.class).format();
  private static final TestContext CONTEXT = new TestContext(Path.of("unused"));

  record Rich(
      int small,
      BigDecimal amount,
      UUID key,
      LocalDate day,
      Instant at,
      @Nullable String note,
      List<Double> scores,
      Map<String, Boolean> flags) {}

  private record Framed(Lane lane, long offset, ByteBuffer value, Preamble preamble)
      implements Payload {}

  @ParameterizedTest
  @ValueSource(strings = {"null", "deflate", "snappy", "zstandard", "bzip2", "xz"})
  void apachesFilesAreReadInEveryCodecAndFromAnyOffset(String codec) throws IOException {
    byte[] file = apacheFile(codec, 100);

    assertThat(read(file, 0, Row.class))
        .extracting(row -> row.get("id"))
        .isEqualTo(LongStream.range(0, 100).boxed().toList());
    assertThat(read(file, 98, Row.class)).containsExactly(Row.of("id", 98L), Row.of("id", 99L));
  }

  @Test
  @Tag("no-silent-drop")
  void fileThatIsCutShortIsNotTakenForAWholeOne() throws IOException {
    byte[] file = apacheFile("deflate", 20);

    for (int missing = 1; missing < 30; missing++) {
      byte[] cut = Arrays.copyOf(file, file.length - missing);
      assertThatThrownBy(() -> read(cut, 0, Row.class)).hasMessageContaining("cut short");
    }
  }

  @Test
  @Tag("bounded-memory")
  void oversizedRecordCostsOnlyItself() throws IOException {
    AvroSettings oneByte = AvroSettings.builder().maxRecordMemory(4).build();
    Framing.Framer framer =
        Avro.of(oneByte, Row.class)
            .format()
            .framing()
            .open(new ByteArrayInputStream(apacheFile("deflate", 66)), 63);

    assertThat(framer.next().defect()).isNull();
    assertThat(framer.next().defect()).hasMessageContaining("max_record_memory");
    assertThat(framer.next().offset()).isEqualTo(65);
  }

  @ParameterizedTest
  @ValueSource(strings = {"null", "deflate", "zstandard"})
  @Tag("bounded-memory")
  void largeBlockIsInMemoryOnlyOnce(String codec) throws IOException {
    int megabytes = 24;
    Schema bytes = Schema.create(Schema.Type.BYTES);
    ByteArrayOutputStream file = new ByteArrayOutputStream();
    try (DataFileWriter<ByteBuffer> writer = new DataFileWriter<>(new GenericDatumWriter<>())) {
      writer.setCodec(CodecFactory.fromString(codec)).setSyncInterval(32 << 20).create(bytes, file);
      for (int i = 0; i < megabytes; i++) {
        writer.append(ByteBuffer.allocate(1 << 20).put(0, (byte) i));
      }
    }
    Framing.Framer framer = FORMAT.framing().open(new ByteArrayInputStream(file.toByteArray()), 0);
    ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();

    long before = threads.getCurrentThreadAllocatedBytes();
    assertThat(framer.next().offset()).isZero();
    assertThat(threads.getCurrentThreadAllocatedBytes() - before)
        .isLessThan((2L * megabytes) << 20);

    for (int i = 1; i < megabytes; i++) {
      // A value starts with its length, in four bytes.
      assertThat(framer.next().bytes().get(4)).isEqualTo((byte) i);
    }
    assertThat(framer.next()).isNull();
  }

  @Test
  void damageGivesOnlyCodedFailures() throws IOException {
    byte[] file = apacheFile("snappy", 3);
    Random random = new Random(1);
    int failures = 0;
    for (int i = 0; i < 300; i++) {
      byte[] damaged = file.clone();
      damaged[random.nextInt(file.length)] = (byte) random.nextInt();
      try {
        read(damaged, 0, Row.class);
      } catch (WeirException _) {
        failures++;
      }
    }
    assertThat(failures).isGreaterThan(200);
  }

  @Test
  void messageThatIsAContainerGivesEachOfItsRecords() throws IOException {
    FormatReader<?> reader = FORMAT.open(List.of(), CONTEXT);

    assertThat(
            decode(
                reader,
                new Framed(null, 0, ByteBuffer.wrap(apacheFile("null", 2)), null),
                Row.class))
        .containsExactly(Row.of("id", 0L), Row.of("id", 1L));
  }

  @Test
  @Tag("exact-values")
  void whatIsWrittenIsReadBackByApacheAndByUs() throws IOException {
    Rich rich =
        new Rich(
            -3,
            new BigDecimal("-12.340"),
            new UUID(1, -2),
            LocalDate.of(1969, 12, 31),
            Instant.ofEpochSecond(-1, 7),
            null,
            List.of(0.5),
            Map.of("é", true));
    RowFormat.Layout layout =
        Avro.writer(AvroSettings.builder().build())
            .openStream(
                new TestContext(Path.of("unused")).withRecordType(Shape.of(Rich.class).struct()));
    OutputBuffer rows = new OutputBuffer();
    layout.newEncoder(rows).encode((Row) Conversion.between(Type.ANY, layout.struct()).apply(rich));
    OutputBuffer file = new OutputBuffer();
    file.write(layout.opening());
    file.write(layout.block(rows.toByteArray(), 1));
    file.write(layout.block(rows.toByteArray(), 1));

    assertThat(read(file.toByteArray(), 0, Rich.class)).containsExactly(rich, rich);
    try (var apache =
        new DataFileStream<>(
            new ByteArrayInputStream(file.toByteArray()),
            new GenericDatumReader<GenericRecord>())) {
      assertThat(apache.next().get("at")).isEqualTo(-999_999_993L);
    }
  }

  @Test
  void recordsOfUnknownTypeNeedASchema() {
    assertThatThrownBy(() -> Avro.writer(AvroSettings.builder().build()).openStream(CONTEXT))
        .hasMessageContainingAll("core.schema.mismatch", "Set the format's schema");
  }

  private static byte[] apacheFile(String codec, int count) throws IOException {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    try (DataFileWriter<GenericRecord> writer = new DataFileWriter<>(new GenericDatumWriter<>())) {
      writer
          .setCodec(CodecFactory.fromString(codec))
          .setSyncInterval(64)
          .create(ITEM, out, new byte[16]);
      for (long id = 0; id < count; id++) {
        GenericRecord item = new GenericData.Record(ITEM);
        item.put("id", id);
        writer.append(item);
      }
    }
    return out.toByteArray();
  }

  private static <T> List<T> read(byte[] file, long resumeOffset, Class<T> type)
      throws IOException {
    FormatReader<?> reader = FORMAT.open(List.of(), CONTEXT);
    Framing.Framer framer = FORMAT.framing().open(new ByteArrayInputStream(file), resumeOffset);
    List<T> records = new ArrayList<>();
    for (Frame frame = framer.next(); frame != null; frame = framer.next()) {
      records.addAll(
          decode(reader, new Framed(null, frame.offset(), frame.bytes(), frame.preamble()), type));
    }
    return records;
  }

  private static <C, T> List<T> decode(FormatReader<C> reader, Payload payload, Class<T> type) {
    Decoder<C, T> decoder = Binder.decoder(reader.begin(payload).root(), Shape.of(type));
    List<T> records = new ArrayList<>();
    do {
      records.add(decoder.decode(reader.cursor()));
      reader.end();
    } while (reader.nextRecord());
    return records;
  }
}
