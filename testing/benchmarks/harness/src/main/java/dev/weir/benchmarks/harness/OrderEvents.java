package dev.weir.benchmarks.harness;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.time.format.DateTimeFormatter.ISO_OFFSET_DATE_TIME;

import dev.weir.api.type.Row;
import dev.weir.examples.flagship.ExpectedTable;
import dev.weir.examples.flagship.Messages;
import dev.weir.examples.flagship.Sensors;
import dev.weir.json.Json;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * Orders as nested JSON of about 1 KB. Optional fields are absent or null independently of each
 * other, some orders have their keys in reverse, and the pipeline reads about half of the fields.
 */
final class OrderEvents {
  static final Messages MESSAGES =
      Messages.unframed((number, out) -> out.writeFixed(Json.text(event(number)).getBytes(UTF_8)));
  static final ExpectedTable TABLE =
      new ExpectedTable(
          Sensors.resource(OrderEvents.class, "nested-table.sql"),
          Sensors.resource(OrderEvents.class, "nested-expected.sql"));

  /** One order in this many is a test, which the pipeline filters out. */
  static final int TEST_EVERY = 19;

  private static final List<String> STATUSES = List.of("placed", "paid", "shipped", "returned");
  private static final List<String> NAMES =
      List.of("Ann Lee", "Zoë Müller", "Raj Patel", "山田 太郎", "Tom O'Neil", "Ada Obi", "Eva Berg");
  private static final List<String> CITIES =
      List.of("São Paulo", "Berlin", "Paris", "Mumbai", "東京", "Lagos", "Boston", "Leeds");
  private static final List<String> COUNTRIES =
      List.of("BR", "DE", "FR", "IN", "JP", "NG", "US", "GB");
  private static final List<String> TITLES =
      List.of("Desk lamp", "Café mug", "Monitor, 27\"", "Notebook A5", "USB-C cable, 2 m");
  private static final List<String> NOTES =
      List.of("Leave it at the door", "Ring \"twice\",\nthen wait", "Merci d’avance 🎁");
  private static final List<ZoneOffset> OFFSETS =
      List.of(ZoneOffset.UTC, ZoneOffset.of("+01:00"), ZoneOffset.UTC, ZoneOffset.of("-03:30"));

  private OrderEvents() {}

  private static Map<String, @Nullable Object> event(long number) {
    long hash = hash(number);
    Instant placed = Instant.ofEpochMilli(1_772_000_000_000L + number * 125);
    LinkedHashMap<String, @Nullable Object> event = new LinkedHashMap<>();
    event.put("event_id", hex(hash) + "-0000-4000-8000-0000" + hex(number));
    event.put("schema_version", 3L);
    event.put("order_id", 5_000_000_000L + number);
    event.put("status", number % TEST_EVERY == 0 ? "test" : pick(STATUSES, hash / 11));
    event.put("placed_at", ISO_OFFSET_DATE_TIME.format(placed.atOffset(pick(OFFSETS, hash / 7))));
    Instant paid = Instant.ofEpochSecond(placed.getEpochSecond() + hash % 600);
    event.put("paid_at", number % 5 == 0 ? null : paid.toString());
    event.put("total", BigDecimal.valueOf(1_000 + hash % 90_000, 2));
    if (number % 3 != 0) {
      event.put("discount", number % 3 == 1 ? null : BigDecimal.valueOf(hash % 1_000, 2));
    }
    event.put("gift", number % 17 == 0);
    event.put("customer", customer(number, hash % 1_000_003));
    event.put("shipping", shipping(hash));
    event.put(
        "items", LongStream.rangeClosed(0, hash / 3 % 4).mapToObj(i -> item(hash + i)).toList());
    event.put(
        "tags", LongStream.range(0, hash / 5 % 4).mapToObj(i -> "tag-" + (hash + i) % 23).toList());
    if (number % 7 < 2) {
      event.put("note", pick(NOTES, hash));
    }
    event.put("client", client(hash));
    if (number % 13 == 0) {
      event.put("experiment_" + hash % 40, Row.of("variant", "b", "weight", 0.25));
    }
    return number % 29 == 0 ? event.reversed() : event;
  }

  private static Map<String, @Nullable Object> customer(long number, long id) {
    Map<String, @Nullable Object> customer = new LinkedHashMap<>();
    customer.put("id", id);
    customer.put("name", pick(NAMES, id));
    customer.put("email", "Customer." + id + "@Mail.example");
    customer.put("phone", id % 3 == 0 ? null : "+1-555-" + (1_000_000 + id));
    if (number % 11 < 4) {
      customer.put(
          "loyalty", Row.of("tier", id % 5 == 0 ? "gold" : "silver", "points", id % 9_000));
    }
    return customer;
  }

  private static Row shipping(long hash) {
    Map<String, Object> address = new LinkedHashMap<>();
    address.put("street", (1 + hash % 400) + " Market Street");
    address.put("city", pick(CITIES, hash / 13));
    address.put("postal_code", Long.toString(10_000 + hash % 89_989));
    address.put("country", pick(COUNTRIES, hash / 13));
    return Row.of("method", hash % 9 == 0 ? "express" : "standard", "address", address);
  }

  private static Row item(long seed) {
    long product = hash(seed) % 50_021;
    Map<String, Object> item = new LinkedHashMap<>();
    item.put("sku", "SKU-" + product);
    item.put("title", pick(TITLES, product));
    item.put("quantity", 1 + seed % 5);
    item.put("unit_price", BigDecimal.valueOf(99 + product % 20_000, 2));
    item.put("stock", Row.of("warehouse", "W" + product % 12, "reserved", true));
    return Row.copyOf(item);
  }

  private static Row client(long hash) {
    String browser = "Mozilla/5.0 (X11; Linux x86_64) AppleWebKit/537.36 Browser/" + hash % 41;
    return Row.of("session", hex(hash(hash)) + hex(hash(hash + 1)), "user_agent", browser);
  }

  /** Scatters numbers below 2^32 over 31 bits, in arithmetic that the SQL repeats. */
  private static long hash(long number) {
    return number * 1_103_515_245L % Integer.MAX_VALUE;
  }

  private static String hex(long value) {
    return HexFormat.of().toHexDigits((int) value);
  }

  private static <T> T pick(List<T> choices, long index) {
    return choices.get((int) (index % choices.size()));
  }
}
