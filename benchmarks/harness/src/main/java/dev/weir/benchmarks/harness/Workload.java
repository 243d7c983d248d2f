package dev.weir.benchmarks.harness;

import dev.weir.examples.flagship.ExpectedTable;
import dev.weir.examples.flagship.Messages;
import dev.weir.examples.flagship.Sensors;
import java.io.IOException;
import java.util.List;
import java.util.Locale;
import org.apache.avro.io.Encoder;

/** The data that contenders are timed on. */
enum Workload {
  /** 100 events to a message, flattened and filtered. */
  FLAGSHIP("sensors", 1),
  /** One row to a message of about 200 bytes. */
  FLAT("page-views", 20),
  /** The flagship with texts that hardly repeat, into plain String columns. */
  UNIQUE("sensors", 1);

  private static final List<String> COUNTRIES = List.of("BR", "DE", "FR", "IN", "JP", "NG", "US");
  private static final String BROWSER =
      "Mozilla/5.0 (X11; Linux x86_64) AppleWebKit/537.36 (KHTML, like Gecko) Browser/";

  /** Tells a contender which records and transform to use. */
  final String shape;

  /** How many messages weigh about as much as one of the flagship's. */
  final int scale;

  Workload(String shape, int scale) {
    this.shape = shape;
    this.scale = scale;
  }

  Messages messages() {
    return switch (this) {
      case FLAGSHIP -> Sensors.MESSAGES;
      case FLAT -> new Messages(resource("page-view.avsc"), Workload::writePageView);
      case UNIQUE -> Sensors.messages(event -> "-" + event * 2_654_435_761L % (1L << 32));
    };
  }

  ExpectedTable table() {
    return switch (this) {
      case FLAGSHIP -> Sensors.TABLE;
      case FLAT -> new ExpectedTable(resource("flat-table.sql"), resource("flat-expected.sql"));
      case UNIQUE ->
          new ExpectedTable(
              Sensors.TABLE.definition().replace("LowCardinality(String)", "String"),
              resource("unique-expected.sql").replace("{flagship}", Sensors.TABLE.query()));
    };
  }

  /** The name on the command line, which the table has too. */
  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }

  private static void writePageView(long number, Encoder out) throws IOException {
    out.writeLong(number);
    out.writeLong(number * 7919 % 1_000_003);
    out.writeString("https://shop.example/catalog/products/" + number * 31 % 50_021);
    boolean referred = number % 4 != 0;
    out.writeIndex(referred ? 1 : 0);
    if (referred) {
      out.writeString("https://search.example/results?page=" + number % 97);
    }
    out.writeString(BROWSER + (100 + number % 41) + ".0.0.0");
    out.writeString(COUNTRIES.get((int) (number % 7)));
    out.writeInt(number % 50 == 0 ? 404 : 200);
    out.writeDouble(number * 13 % 3000 / 1000.0);
    out.writeLong(1_772_000_000_000L + number);
  }

  private static String resource(String name) {
    return Sensors.resource(Workload.class, name);
  }
}
