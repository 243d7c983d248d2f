package dev.weir.fuzz;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.api.format.Format;
import dev.weir.api.format.OutputBuffer;
import dev.weir.api.type.Row;
import dev.weir.api.type.Type;
import dev.weir.csv.Csv;
import dev.weir.csv.CsvSettings;
import dev.weir.json.Json;
import dev.weir.json.JsonSettings;
import dev.weir.text.Text;
import dev.weir.text.TextSettings;
import dev.weir.toolkit.framing.Encodings;
import dev.weir.yaml.TypeNames;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.Charset;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.core.StreamReadFeature;
import tools.jackson.core.json.JsonFactory;

/** JSON, CSV and lines of text, as streams and as messages. The first line picks the settings. */
final class TextTargets {
  private static final Charset WINDOWS = Charset.forName("windows-1252");

  private static final List<JsonSettings> JSON =
      List.of(
          JsonSettings.DEFAULT,
          JsonSettings.DEFAULT.withMaxRecordSize(40).withMaxDepth(3),
          JsonSettings.DEFAULT.withEncoding(WINDOWS));

  private static final List<TextSettings> LINES =
      List.of(
          TextSettings.DEFAULT,
          TextSettings.DEFAULT.withMaxRecordSize(8).withSkipBlankLines(true),
          TextSettings.DEFAULT.withEncoding(Charset.forName("Shift_JIS")));

  private static final List<CsvSettings> CSV =
      List.of(
          CsvSettings.DEFAULT,
          typed("int", "decimal", "float", "bool").build(),
          typed("date", "time", "timestamp", "local_timestamp")
              .timezone(ZoneId.of("Europe/Berlin"))
              .build(),
          typed("uint8", "decimal(5,2)", "float32", "int256").decimalSeparator(",").build(),
          typed("uuid", "bytes", "duration", "timestamp(3)").dateFormat("dd/MM/yy").build(),
          CsvSettings.builder().delimiter("tab").quoting(false).trim(false).header(false).build(),
          CsvSettings.builder().maxRecordSize(24).headerLine(2).snakeCaseNames(true).build(),
          CsvSettings.builder().columns(List.of("a", "b")).encoding(WINDOWS).build());

  private static final CsvSettings ONE_CELL =
      CsvSettings.builder().columns(List.of("a")).header(true).escapeFormulas(false).build();

  private static final JsonFactory JACKSON =
      JsonFactory.builder().enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION).build();

  private static final Map<Format, FormatDriver<?>> READINGS = new HashMap<>();

  private TextTargets() {}

  /** Weir must accept a message of one object only if Jackson does, and give the same value. */
  static void json(byte[] input, Oracle oracle) throws IOException {
    JsonSettings settings = Inputs.choice(input, JSON);
    Format format = Json.lines(Row.class, settings).format();
    byte[] bytes = Inputs.after(input, 1);
    FormatDriver.of(format).stream(format.framing(), bytes, oracle);
    FormatDriver<?> driver = FormatDriver.of(format);
    List<Row> rows = driver.message(bytes, new Oracle());
    // The second time, the parser knows the keys.
    Oracle.requireSame(driver.message(bytes, new Oracle()), rows);
    if (settings.equals(JsonSettings.DEFAULT) && bytes.length > 0 && bytes[0] == '{') {
      Oracle.requireSame(rows.getFirst(), byJackson(bytes));
    }
  }

  /** Any text that is written as a cell is read back as it was. */
  static void csv(byte[] input, Oracle oracle) throws IOException {
    Format format = Csv.of(Row.class, Inputs.choice(input, CSV)).format();
    byte[] bytes = Inputs.after(input, 1);
    driver(format).stream(format.framing(), bytes, oracle);
    driver(format).message(bytes, new Oracle());

    Row row = Row.of("a", new String(bytes, UTF_8));
    OutputBuffer out = new OutputBuffer();
    Csv.writer(ONE_CELL).openMessages("topic", FormatDriver.CONTEXT).newEncoder(out).encode(row);
    FormatDriver<?> again = driver(Csv.of(Row.class, ONE_CELL).format());
    Oracle.requireSame(again.message(out.toByteArray(), oracle), List.of(row));
  }

  /** The lines must be those that the JDK's reader gives. */
  static void lines(byte[] input, Oracle oracle) throws IOException {
    TextSettings settings = Inputs.choice(input, LINES);
    Format format = Text.lines(Row.class, settings).format();
    byte[] bytes = Inputs.after(input, 1);
    List<Row> rows = driver(format).stream(format.framing(), bytes, oracle);
    driver(format).message(bytes, new Oracle());
    String text = new String(bytes, UTF_8);
    if (settings.equals(TextSettings.DEFAULT) && text.matches("[^\r\uFEFF\uFFFD]{0,200}")) {
      Oracle.requireSame(rows, text.lines().map(line -> Row.of("line", line)).toList());
    }
  }

  /** Readers are cached, as in a worker, so that their code is not generated for each input. */
  private static FormatDriver<?> driver(Format format) {
    return READINGS.computeIfAbsent(format, FormatDriver::of);
  }

  private static CsvSettings.Builder typed(String... names) {
    Map<String, Type> types = new HashMap<>();
    for (String name : names) {
      types.put(Character.toString('a' + types.size()), TypeNames.parse(name));
    }
    return CsvSettings.builder().types(types).nullValues(List.of("NA"));
  }

  /** Null for anything but one object within the format's limits. */
  private static Object byJackson(byte[] bytes) {
    if (!Encodings.isUtf8(ByteBuffer.wrap(bytes))) {
      return null;
    }
    try (JsonParser parser =
        JACKSON.createParser(ObjectReadContext.empty(), new String(bytes, UTF_8))) {
      Object value = valueOf(parser, parser.nextToken());
      return parser.nextToken() == null ? value : null;
    } catch (JacksonException | IllegalArgumentException _) {
      return null;
    }
  }

  private static Object valueOf(JsonParser parser, JsonToken token) {
    if (parser.streamReadContext().getNestingDepth() > JsonSettings.DEFAULT.maxDepth()
        || (token == JsonToken.VALUE_NUMBER_FLOAT
            && Math.abs((long) parser.getDecimalValue().scale()) > 10_000)) {
      throw new IllegalArgumentException("Past a limit");
    }
    return switch (token) {
      case START_OBJECT -> {
        Map<String, Object> members = new HashMap<>();
        while (parser.nextName() != null) {
          members.put(parser.currentName(), valueOf(parser, parser.nextToken()));
        }
        yield members;
      }
      case START_ARRAY -> {
        List<Object> items = new ArrayList<>();
        while (parser.nextToken() != JsonToken.END_ARRAY) {
          items.add(valueOf(parser, parser.currentToken()));
        }
        yield items;
      }
      case VALUE_NUMBER_INT, VALUE_NUMBER_FLOAT -> parser.getNumberValueExact();
      case VALUE_TRUE, VALUE_FALSE -> parser.getBooleanValue();
      case VALUE_NULL -> null;
      default -> parser.getString();
    };
  }
}
