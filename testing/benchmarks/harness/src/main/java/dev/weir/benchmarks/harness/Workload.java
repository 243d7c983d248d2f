package dev.weir.benchmarks.harness;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.api.type.Row;
import dev.weir.examples.flagship.ExpectedTable;
import dev.weir.examples.flagship.Messages;
import dev.weir.examples.flagship.Sensors;
import dev.weir.json.Json;
import java.io.IOException;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.apache.avro.io.Encoder;
import org.jspecify.annotations.Nullable;

/** The data that contenders are timed on. */
enum Workload {
  /** 100 events to a message, flattened and filtered. */
  FLAGSHIP("sensors", 1),
  /** One row to a message of about 200 bytes. */
  FLAT("page-views", 20),
  /** The flagship with texts that hardly repeat, into plain String columns. */
  UNIQUE("sensors", 1),
  /** The flat rows, as JSON. */
  JSON("json", 20),
  /** The flat rows, of which one in 99 is cut short and becomes an error record. */
  DAMAGED("page-views", 20);

  private static final int DAMAGED_EVERY = 99;

  private static final List<String> COUNTRIES = List.of("BR", "DE", "FR", "IN", "JP", "NG", "US");
  private static final String BROWSER =
      "Mozilla/5.0 (X11; Linux x86_64) AppleWebKit/537.36 (KHTML, like Gecko) Browser/";

  /** Tells a contender which records and transform to use. */
  final String shape;

  /** The number of messages that have about the size of one flagship message. */
  final int scale;

  Workload(String shape, int scale) {
    this.shape = shape;
    this.scale = scale;
  }

  Messages messages() {
    return switch (this) {
      case FLAGSHIP -> Sensors.MESSAGES;
      case FLAT -> new Messages(resource("page-view.avsc"), Workload::writePageView);
      case DAMAGED -> new Messages(resource("page-view.avsc"), Workload::writeDamagedPageView);
      case JSON -> Messages.unframed(Workload::writeJsonPageView);
      case UNIQUE -> Sensors.messages(event -> "-" + event * 2_654_435_761L % (1L << 32));
    };
  }

  ExpectedTable table() {
    return switch (this) {
      case FLAGSHIP -> Sensors.TABLE;
      case FLAT, JSON ->
          new ExpectedTable(resource("flat-table.sql"), resource("flat-expected.sql"));
      case DAMAGED ->
          new ExpectedTable(
              resource("flat-table.sql"),
              resource("flat-expected.sql") + " WHERE number % " + DAMAGED_EVERY + " != 0");
      case UNIQUE ->
          new ExpectedTable(
              Sensors.TABLE.definition().replace("LowCardinality(String)", "String"),
              resource("unique-expected.sql").replace("{flagship}", Sensors.TABLE.query()));
    };
  }

  /** Messages this far apart give the same number of rows. */
  int period() {
    return shape.equals("sensors") ? 200 : DAMAGED_EVERY;
  }

  String tableName() {
    return shape.equals("sensors") ? "sensor_events" : "page_views";
  }

  /** The name on the command line. */
  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }

  private static void writePageView(long number, Encoder out) throws IOException {
    write(pageView(number), out);
  }

  /** The last field is missing, so that all the work of decoding is done before it fails. */
  private static void writeDamagedPageView(long number, Encoder out) throws IOException {
    Row view = pageView(number);
    write(number % DAMAGED_EVERY == 0 ? view.without("viewed_at_ms") : view, out);
  }

  private static void write(Row view, Encoder out) throws IOException {
    for (Map.Entry<String, @Nullable Object> field : view.entrySet()) {
      if (field.getKey().equals("referrer")) {
        out.writeIndex(field.getValue() == null ? 0 : 1);
      }
      switch (field.getValue()) {
        case Long whole -> out.writeLong(whole);
        case Double real -> out.writeDouble(real);
        case String text -> out.writeString(text);
        case null, default -> out.writeNull();
      }
    }
  }

  private static void writeJsonPageView(long number, Encoder out) throws IOException {
    out.writeFixed(Json.text(pageView(number)).getBytes(UTF_8));
  }

  private static Row pageView(long number) {
    return Row.of(
        "view_id",
        number,
        "user_id",
        number * 7919 % 1_000_003,
        "url",
        "https://shop.example/catalog/products/" + number * 31 % 50_021,
        "referrer",
        number % 4 == 0 ? null : "https://search.example/results?page=" + number % 97,
        "user_agent",
        BROWSER + (100 + number % 41) + ".0.0.0",
        "country",
        COUNTRIES.get((int) (number % 7)),
        "status",
        number % 50 == 0 ? 404L : 200L,
        "load_seconds",
        number * 13 % 3000 / 1000.0,
        "viewed_at_ms",
        1_772_000_000_000L + number);
  }

  private static String resource(String name) {
    return Sensors.resource(Workload.class, name);
  }
}
