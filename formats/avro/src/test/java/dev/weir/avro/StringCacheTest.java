package dev.weir.avro;

import static dev.weir.avro.Wire.wire;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.management.ThreadMXBean;
import dev.weir.api.source.Payload;
import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

final class StringCacheTest {
  private final StringCaches caches = new StringCaches(Set.of("events.requestId"));
  private final Function<AvroCursor, String> field = caches.values("name");

  @ParameterizedTest
  @ValueSource(strings = {"", "id-", "sensor-", "building-7/floor-3/temperature-sensor-"})
  void thousandsOfSequentialNamesAllKeepTheirInstance(String prefix) {
    List<String> names = names(prefix, StringCache.MAX_STRINGS);
    assertThat(sameInstances(field, names)).isEqualTo(names.size());
  }

  @Test
  void stringsThatDifferInOneByteOrOnlyInLengthStayApart() {
    List<String> texts = new ArrayList<>();
    for (int length = 0; length <= StringCache.MAX_LENGTH + 2; length++) {
      texts.add("\0".repeat(length));
      for (int at = 0; at < length; at++) {
        texts.add("\0".repeat(at) + "x" + "\0".repeat(length - at - 1));
      }
    }
    assertThat(read(field, texts)).isEqualTo(texts);
    assertThat(read(field, texts.reversed())).isEqualTo(texts.reversed());
  }

  @Test
  void aStringIsTheSameAtThePayloadsEndAsBeforeIt() {
    for (int length = 0; length <= StringCache.MAX_LENGTH; length++) {
      String text = "y".repeat(length);
      List<String> read = read(field, List.of(text, "what follows is long enough", text));
      assertThat(read.getLast()).isSameAs(read.getFirst());
    }
  }

  @Test
  void aHitAllocatesNothing() {
    List<String> names = names("sensor-", 2_000);
    assertThat(sameInstances(field, names)).isEqualTo(names.size());
    AvroCursor cursor = cursorOn(names);
    ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();

    long before = threads.getCurrentThreadAllocatedBytes();
    long characters = 0;
    while (cursor.remaining() > 0) {
      characters += field.apply(cursor).length();
    }
    long allocated = threads.getCurrentThreadAllocatedBytes() - before;

    assertThat(characters).isEqualTo(String.join("", names).length());
    assertThat(allocated).isLessThan(names.size());
  }

  @Test
  void aCacheThatMostlyMissesPausesAndLaterTriesAgain() {
    read(field, names("unique-", StringCache.MISSES_PER_REVIEW));
    assertThat(sameInstances(field, List.of("again"))).isZero();

    List<String> some = names("", 1_024);
    for (int reads = 0; reads < StringCache.READS_PER_PAUSE; reads += some.size()) {
      read(field, some);
    }
    assertThat(sameInstances(field, List.of("again"))).isOne();
  }

  @Test
  void aFullCacheFollowsValuesThatChange() {
    List<String> old = names("old-", StringCache.MAX_STRINGS);
    for (int round = 0; round < 4; round++) {
      read(field, old);
    }
    read(field, names("new-", StringCache.MAX_STRINGS));

    assertThat(sameInstances(field, names("new-", 100))).isEqualTo(100);
  }

  @Test
  @Tag("bounded-memory")
  void allFieldsShareOneBudgetWhichAPausedCacheGivesBack() {
    List<String> names = names("value-", 1_024);
    int cached =
        IntStream.range(0, 50).map(i -> sameInstances(caches.values("f" + i), names)).sum();
    assertThat(cached).isEqualTo(StringCaches.MAX_TOTAL_STRINGS);

    read(caches.values("f0"), names("unique-", StringCache.MISSES_PER_REVIEW));
    assertThat(sameInstances(field, names)).isEqualTo(names.size());
  }

  @Test
  void aFieldsCacheCanBeTurnedOff() {
    assertThat(sameInstances(caches.values("events.request_id"), List.of("a1"))).isZero();
    assertThat(sameInstances(caches.values("request_id"), List.of("a1"))).isOne();
  }

  private static List<String> names(String prefix, int count) {
    return IntStream.range(0, count).mapToObj(i -> prefix + i).toList();
  }

  /** Reads the texts twice, and counts those that came as the same object. */
  @SuppressWarnings("ReferenceEquality")
  private static int sameInstances(Function<AvroCursor, String> reader, List<String> texts) {
    List<String> first = read(reader, texts);
    List<String> second = read(reader, texts);
    assertThat(second).isEqualTo(texts);
    return (int)
        IntStream.range(0, texts.size()).filter(i -> first.get(i) == second.get(i)).count();
  }

  private static List<String> read(Function<AvroCursor, String> reader, List<String> texts) {
    AvroCursor cursor = cursorOn(texts);
    List<String> read = new ArrayList<>();
    while (cursor.remaining() > 0) {
      read.add(reader.apply(cursor));
    }
    return read;
  }

  private static AvroCursor cursorOn(List<String> texts) {
    Wire wire = wire();
    texts.forEach(wire::text);
    Payload payload = AvroDriver.payload("topic", wire.toBytes());
    AvroCursor cursor = new AvroCursor();
    cursor.reset(payload);
    return cursor;
  }
}
