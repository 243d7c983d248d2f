package dev.weir.benchmarks.connectors;

import dev.weir.testkit.MemorySource;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;
import tools.jackson.databind.ObjectReader;
import tools.jackson.databind.ObjectWriter;
import tools.jackson.databind.json.JsonMapper;

/** What every case moves: about 130 bytes as JSON. Loops read and write it with Jackson. */
public record Order(long id, String customer, String status, long cents, String note) {
  private static final ObjectReader READER = JsonMapper.shared().readerFor(Order.class);
  private static final ObjectWriter WRITER = JsonMapper.shared().writerFor(Order.class);

  /**
   * Cached, because the garbage collector would copy newly allocated payloads during the timed part
   * of a run.
   */
  private static final Map<Integer, List<byte[]>> PAYLOADS = new ConcurrentHashMap<>();

  static Order numbered(int id) {
    return new Order(
        id,
        "customer-" + id % 5_000,
        id % 3 == 0 ? "shipped" : "placed",
        id * 37L % 100_000,
        "Leave parcel " + id + " with the neighbour at the door");
  }

  /** The JSON of the first {@code count} orders. */
  static List<byte[]> payloads(int count) {
    return PAYLOADS.computeIfAbsent(
        count, _ -> IntStream.range(0, count).mapToObj(id -> numbered(id).toJson()).toList());
  }

  /** A finite source of {@link #payloads}, for timing a sink. */
  static MemorySource source(int count) {
    MemorySource source = new MemorySource(1).batchSize(500);
    payloads(count).forEach(payload -> source.add(0, null, payload, List.of()));
    return source.end();
  }

  static Order parse(byte[] json) {
    return READER.readValue(json);
  }

  byte[] toJson() {
    return WRITER.writeValueAsBytes(this);
  }
}
