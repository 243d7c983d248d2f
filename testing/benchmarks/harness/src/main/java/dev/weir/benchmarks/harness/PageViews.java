package dev.weir.benchmarks.harness;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.api.type.Row;
import dev.weir.examples.flagship.ExpectedTable;
import dev.weir.examples.flagship.Messages;
import dev.weir.examples.flagship.Sensors;
import dev.weir.json.Json;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.function.LongPredicate;
import org.apache.avro.io.Encoder;
import org.jspecify.annotations.Nullable;

/** Flat messages of about 200 bytes, each of which gives one row. */
final class PageViews {
  private static final List<String> COUNTRIES = List.of("BR", "DE", "FR", "IN", "JP", "NG", "US");
  private static final String BROWSER =
      "Mozilla/5.0 (X11; Linux x86_64) AppleWebKit/537.36 (KHTML, like Gecko) Browser/";

  private PageViews() {}

  /**
   * A damaged message lacks its last field, so all the work of decoding is done before it fails.
   */
  static Messages avro(LongPredicate damaged) {
    return new Messages(
        resource("page-view.avsc"),
        (number, out) -> {
          Row view = pageView(number);
          write(damaged.test(number) ? view.without("viewed_at_ms") : view, out);
        });
  }

  static Messages json() {
    return Messages.unframed(
        (number, out) -> out.writeFixed(Json.text(pageView(number)).getBytes(UTF_8)));
  }

  /** The rows of the messages whose {@code number} meets a SQL condition. */
  static ExpectedTable table(String condition) {
    return new ExpectedTable(
        resource("flat-table.sql"), resource("flat-expected.sql") + " WHERE " + condition);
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
    return Sensors.resource(PageViews.class, name);
  }
}
