package dev.weir.kafka;

import static dev.weir.kafka.BatchSplitter.POLL_RECORDS;
import static dev.weir.kafka.TestTopic.payloads;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.api.source.Lane;
import dev.weir.api.source.Payload;
import dev.weir.api.source.PolledBatch;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.stream.IntStream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.header.internals.RecordHeaders;
import org.apache.kafka.common.record.TimestampType;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("bounded-memory")
final class BatchSplitterTest {
  private static final Lane LANE = new Lane("topic", "0");
  private static final int SIZE = 100_000;
  private static final int SMALL = 200;
  private static final int POLL_BYTES = SMALL * POLL_RECORDS;

  private final BatchSplitter splitter = new BatchSplitter(LANE);

  @Test
  void recordsThatFillAResponseStayInItAndAnswerForAllOfIt() {
    byte[] response = new byte[40 * SIZE];

    List<PolledBatch> batches = cut(slices(response, 25), 99);

    assertThat(batches).extracting(batch -> batch.payloads().size()).containsExactly(10, 10, 5);
    assertThat(batches).extracting(PolledBatch::nextOffset).containsExactly(20L, 40L, 99L);
    assertThat(payloads(batches))
        .allSatisfy(payload -> assertThat(arrayOf(payload)).isSameAs(response));
    assertThat(batches.stream().mapToLong(PolledBatch::retainedBytes).sum())
        .isBetween((long) response.length, response.length + 10_000L);
  }

  @Test
  void fewRecordsDoNotPinALargeResponse() {
    byte[] response = new byte[40 * SIZE];
    response[SIZE] = 7;

    PolledBatch batch = cut(slices(response, 2), 3).getFirst();

    assertThat(arrayOf(batch.payloads().getFirst())).hasSize(2 * SIZE);
    assertThat(batch.retainedBytes()).isBetween(2L * SIZE, 2L * SIZE + 1_000);
    ByteBuffer second = batch.payloads().getLast().value();
    assertThat(second.get(second.position())).isEqualTo((byte) 7);
  }

  @Test
  void responseThatTakesSeveralPollsStaysInPlaceAndIsAccountedForOnce() {
    byte[] response = new byte[5 * POLL_BYTES];

    List<List<PolledBatch>> polls =
        List.of(
            pollSmall(response, 0, POLL_RECORDS),
            pollSmall(response, POLL_RECORDS, POLL_RECORDS),
            pollSmall(response, 2 * POLL_RECORDS, 1));

    assertThat(polls)
        .allSatisfy(poll -> assertThat(arrayOf(payloads(poll).getLast())).isSameAs(response));
    assertThat(polls)
        .extracting(BatchSplitterTest::inFullPolls)
        .as("the last poll has the rest")
        .containsExactly(1L, 1L, 3L);
  }

  @Test
  void restOfAResponseWhoseRecordsEndWithAFullPollGoesToTheNextBatch() {
    pollSmall(new byte[5 * POLL_BYTES], 0, POLL_RECORDS);

    assertThat(inFullPolls(pollSmall(new byte[5 * POLL_BYTES], 0, 1))).isEqualTo(4);
    assertThat(inFullPolls(pollSmall(new byte[5 * POLL_BYTES], 0, 1))).isZero();
  }

  @Test
  void fullPollBehindOtherPartitionsDoesNotPinTheirResponse() {
    byte[] response = new byte[5 * POLL_BYTES];

    List<PolledBatch> batches = pollSmall(response, 2 * POLL_RECORDS, POLL_RECORDS);

    assertThat(arrayOf(payloads(batches).getFirst())).isNotSameAs(response);
    assertThat(inFullPolls(batches)).isEqualTo(1);
  }

  @Test
  void recordOverTheBatchSizeIsABatchOfItsOwn() {
    var records =
        List.of(record(0, ByteBuffer.allocate(3 << 20)), record(1, ByteBuffer.allocate(1)));

    assertThat(cut(records, 2)).extracting(PolledBatch::nextOffset).containsExactly(1L, 2L);
  }

  @Test
  void headersCountTowardsABatch() {
    var record = record(0, ByteBuffer.allocate(1));
    record.headers().add("large", new byte[SIZE]);
    var other = record(1, ByteBuffer.allocate(10));

    assertThat(cut(List.of(record, other), 2).getFirst().retainedBytes()).isGreaterThan(SIZE);
  }

  private List<PolledBatch> cut(
      List<ConsumerRecord<ByteBuffer, ByteBuffer>> records, long nextOffset) {
    Queue<PolledBatch> batches = new ArrayDeque<>();
    splitter.split(records, nextOffset, batches);
    return List.copyOf(batches);
  }

  private List<PolledBatch> pollSmall(byte[] response, int first, int count) {
    return cut(
        IntStream.range(first, first + count)
            .mapToObj(n -> record(n, ByteBuffer.wrap(response).slice(n * SMALL, SMALL)))
            .toList(),
        (long) first + count);
  }

  /** The retained memory as a whole number of full polls, which leaves out the overhead. */
  private static long inFullPolls(List<PolledBatch> batches) {
    return batches.stream().mapToLong(PolledBatch::retainedBytes).sum() / POLL_BYTES;
  }

  /** Records at every other offset. */
  private static List<ConsumerRecord<ByteBuffer, ByteBuffer>> slices(byte[] response, int count) {
    return IntStream.range(0, count)
        .mapToObj(n -> record(2L * n, ByteBuffer.wrap(response).slice(n * SIZE, SIZE)))
        .toList();
  }

  private static ConsumerRecord<ByteBuffer, ByteBuffer> record(long offset, ByteBuffer value) {
    return new ConsumerRecord<>(
        "topic",
        0,
        offset,
        0,
        TimestampType.CREATE_TIME,
        -1,
        value.remaining(),
        null,
        value,
        new RecordHeaders(),
        Optional.empty());
  }

  @SuppressWarnings("ByteBufferBackingArray") // What the value pins.
  private static byte[] arrayOf(Payload payload) {
    return payload.value().array();
  }
}
