package dev.weir.rocketmq;

import static dev.weir.rocketmq.TestTopic.connect;
import static dev.weir.rocketmq.TestTopic.deliverAll;
import static dev.weir.rocketmq.TestTopic.failureOf;
import static dev.weir.rocketmq.TestTopic.newContext;
import static dev.weir.rocketmq.TestTopic.numbers;
import static dev.weir.rocketmq.TestTopic.payloadsOf;
import static dev.weir.rocketmq.TestTopic.texts;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.weir.api.error.Errors;
import dev.weir.api.source.PolledBatch;
import dev.weir.api.source.Source;
import dev.weir.api.source.SourceConnection;
import dev.weir.testkit.DrivenReader;
import dev.weir.testkit.SourceContract;
import dev.weir.testkit.TestContext;
import dev.weir.testservers.Ports;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.rocketmq.common.compression.CompressionType;
import org.apache.rocketmq.common.compression.Compressor;
import org.apache.rocketmq.common.compression.CompressorFactory;
import org.apache.rocketmq.common.message.Message;
import org.apache.rocketmq.common.sysflag.MessageSysFlag;
import org.apache.rocketmq.remoting.protocol.RemotingCommand;
import org.apache.rocketmq.remoting.protocol.RequestCode;
import org.apache.rocketmq.remoting.protocol.header.ResetOffsetRequestHeader;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

final class RocketMqSourceIT extends SourceContract {
  private final TestTopic topic = TestTopic.create(1);

  @Override
  protected Source sourceOf(List<String> payloads) {
    topic.send(0, payloads);
    return new RocketMqSource(topic.source().untilEnd().build());
  }

  @Test
  void messagesWithOtherTagsAdvanceTheOffsetAndEqualHashesAreNoMatch() {
    List<Message> messages = new ArrayList<>();
    for (int n = 0; n < 3_000; n++) {
      // "BB" has the hash of "Aa". The long gap is more than the broker searches in one pull.
      String tag = n == 1 ? "Aa" : n == 2 ? "BB" : "other";
      messages.add(new Message(topic.name(), tag, ("body " + n).getBytes(UTF_8)));
    }
    topic.send(0, 0, messages);

    assertThat(texts(deliverAll(topic.source().tags(List.of("Aa", "absent")))))
        .containsExactly("body 1");
    assertThat(topic.committed()).containsExactly(3_000L);
  }

  @Test
  @Tag("at-least-once")
  void anIllegalOffsetStopsByDefaultAndFollowsThePolicyOtherwise() {
    topic.send(0, numbers(0, 3));
    topic.commit(100);

    assertThat(failureOf(RocketMqErrors.OFFSET_ILLEGAL, () -> deliverAll(topic.source())))
        .hasMessageContainingAll(topic.name(), "offset: 100");
    assertThat(topic.committed()).containsExactly(100L);

    var goingOn = topic.source().onOffsetGone(RocketMqSourceSettings.OnOffsetGone.EARLIEST);
    assertThat(texts(deliverAll(goingOn))).isEqualTo(numbers(0, 3));
    assertThat(topic.committed()).containsExactly(3L);
  }

  @Test
  void anOperatorsResetIsFollowedWhileRunning() {
    topic.send(0, numbers(0, 3));
    try (SourceConnection connection = connect(topic.source());
        DrivenReader reader = new DrivenReader(connection, 0)) {
      PolledBatch first = reader.nextWithPayloads();
      ResetOffsetRequestHeader reset = new ResetOffsetRequestHeader();
      reset.setTopic(topic.name());
      reset.setGroup(topic.group());
      reset.setQueueId(0);
      reset.setOffset(1L);
      var request =
          RemotingCommand.createRequestCommand(RequestCode.INVOKE_BROKER_TO_RESET_OFFSET, reset);
      topic.withBrokers((brokers, queues) -> TestTopic.call(brokers, queues.getFirst(), request));
      topic.send(0, numbers(3, 4));

      assertThat(texts(List.of(reader.nextWithPayloads()))).startsWith("{\"n\":1}", "{\"n\":2}");
      assertThat(reader.lost()).containsExactly(first.lane());
    }
  }

  @Test
  @Tag("at-least-once")
  void latestAppliesOnceAndACheckCommitsNothing() {
    topic.send(0, numbers(0, 5));
    var latest = topic.source().start(RocketMqSourceSettings.Start.LATEST);

    connect(latest).close();
    assertThat(topic.committed()).containsExactly(-1L);

    assertThat(texts(deliverAll(latest))).isEmpty();
    topic.send(0, numbers(5, 7));
    assertThat(texts(deliverAll(latest))).isEqualTo(numbers(5, 7));
  }

  @Test
  void aFiniteRunLeavesLaterMessagesAndShowsItsLag() {
    topic.send(0, numbers(0, 5));
    TestContext context = newContext();
    var settings = topic.source().untilEnd().brokerTimeout(Duration.ofSeconds(4)).build();
    try (SourceConnection connection = new RocketMqSource(settings).connect(context);
        DrivenReader reader = new DrivenReader(connection, 0)) {
      topic.send(0, numbers(5, 9));
      Map<String, String> lane = Map.of("lane", topic.messages().getFirst().lane().toString());
      await()
          .pollInSameThread()
          .atMost(Duration.ofMinutes(1))
          .until(
              () -> {
                reader.pollWantingNothing(Duration.ofMillis(10));
                return context.metric("etl_source_lag_records", lane) != null;
              });

      assertThat(context.metric("etl_source_lag_records", lane)).isEqualTo(5);
      assertThat(texts(reader.deliverToEnd())).isEqualTo(numbers(0, 5));
    }
    assertThat(topic.committed()).containsExactly(5L);
  }

  @ParameterizedTest
  @EnumSource
  @Tag("bounded-memory")
  void compressedBodiesAreExpandedInSmallBatchesAndABadOneFailsAlone(CompressionType type)
      throws IOException {
    Compressor compressor = CompressorFactory.getCompressor(type);
    byte[] good = compressor.compress(new byte[2 << 20], 1);
    byte[] huge = compressor.compress(new byte[17 << 20], 1);
    topic.send(
        0,
        MessageSysFlag.COMPRESSED_FLAG | type.getCompressionFlag(),
        Stream.of(good, "damaged".getBytes(UTF_8), huge, good)
            .map(body -> new Message(topic.name(), body))
            .toList());

    List<PolledBatch> batches = deliverAll(topic.source());

    assertThat(batches).allMatch(batch -> batch.retainedBytes() < 3 << 20);
    assertThat(payloadsOf(batches))
        .extracting(
            each -> each.defect() == null ? "" + each.value().remaining() : each.defect().code())
        .containsExactly("2097152", "record.decode.failed", "record.decode.failed", "2097152");
  }

  @Test
  void aMissingTopicIsNotFoundAndADeadNameServerIsPassedOver() {
    String dead = "127.0.0.1:" + Ports.free();

    failureOf(Errors.NOT_FOUND, () -> connect(topic.source().topics("missing")));
    failureOf(Errors.CONNECTION_FAILED, () -> connect(topic.source().nameServers(dead)));
    connect(topic.source().nameServers(dead + ";" + topic.server().nameServer())).close();
  }
}
