package dev.weir.rocketmq;

import static dev.weir.rocketmq.TestTopic.connect;
import static dev.weir.rocketmq.TestTopic.deliverAll;
import static dev.weir.rocketmq.TestTopic.newContext;
import static dev.weir.rocketmq.TestTopic.numbers;
import static dev.weir.rocketmq.TestTopic.payloadsOf;
import static dev.weir.rocketmq.TestTopic.texts;
import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.weir.api.source.PolledBatch;
import dev.weir.api.source.SourceConnection;
import dev.weir.testkit.DrivenReader;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Each connection stands for a process: they share nothing but the broker. */
final class GroupIT {
  private final TestTopic topic = TestTopic.create(4);

  private void sendToEachQueue(int from) {
    for (int queue = 0; queue < 4; queue++) {
      topic.send(queue, numbers(from + queue * 10, from + queue * 10 + 10));
    }
  }

  /**
   * Polls the readers in turn, and delivers without committing, until each has its count. It waits
   * for less than a lock takes to expire.
   */
  private static List<List<PolledBatch>> take(List<DrivenReader> readers, int count) {
    Map<DrivenReader, List<PolledBatch>> taken = new LinkedHashMap<>();
    readers.forEach(reader -> taken.put(reader, new ArrayList<>()));
    await()
        .pollInSameThread()
        .pollInterval(Duration.ofMillis(1))
        .atMost(Duration.ofSeconds(45))
        .until(
            () -> {
              taken.forEach(GroupIT::deliverNext);
              return taken.values().stream().allMatch(own -> payloadsOf(own).size() >= count);
            });
    return List.copyOf(taken.values());
  }

  private static void deliverNext(DrivenReader reader, List<PolledBatch> taken) {
    PolledBatch batch = reader.poll();
    if (batch != null) {
      reader.deliver(batch);
      taken.add(batch);
    }
  }

  @Test
  @Tag("at-least-once")
  void processesShareTheQueuesAndAHandOverRepeatsNothing() {
    sendToEachQueue(0);
    try (SourceConnection one = connect(topic.source());
        SourceConnection other = connect(topic.source());
        DrivenReader first = new DrivenReader(one, 0)) {
      take(List.of(first), 40);
      try (DrivenReader second = new DrivenReader(other, 0)) {
        // The first still holds the locks, and has committed nothing.
        assertThat(second.poll()).isNull();
        first.pollUntil(() -> first.revoked().size() == 2);
        assertThat(topic.committed()).containsExactlyInAnyOrder(10L, 10L, -1L, -1L);

        sendToEachQueue(40);
        List<List<PolledBatch>> shares = take(List.of(first, second), 20);

        assertThat(shares.stream().flatMap(share -> texts(share).stream()))
            .containsExactlyInAnyOrderElementsOf(numbers(40, 80));
      }
      // The second has gone without a commit, so its share comes again.
      assertThat(texts(take(List.of(first), 20).getFirst()))
          .hasSize(20)
          .isSubsetOf(numbers(40, 80));
    }
  }

  @Test
  void noneOfAGroupsFirstCommitsIsLostToAnother() {
    // The broker's race is narrow, so it takes many groups to meet it.
    for (int n = 0; n < Integer.getInteger("weir.rocketmq.groups", 30); n++) {
      RocketMqSourceSettings settings = topic.source().group(topic.group() + n).build();
      try (var source = new RocketMqSourceConnection(settings, newContext());
          BrokerClient brokers = new BrokerClient(settings, source.nameServers)) {
        OffsetClient offsets = new OffsetClient(brokers, settings.group());
        new GroupMember(source, brokers, 0).heartbeat();
        var starts = source.queuesAtStart.stream().collect(toMap(queue -> queue, _ -> 0L));

        offsets.commit(starts);

        assertThat(offsets.committed(source.queuesAtStart)).isEqualTo(starts);
      }
    }
  }

  @Test
  void theLocksOfACrashedProcessDoNotHoldUpTheNext() {
    sendToEachQueue(0);
    RocketMqSourceSettings settings = topic.source().build();
    try (var source = new RocketMqSourceConnection(settings, newContext());
        BrokerClient brokers = new BrokerClient(settings, source.nameServers)) {
      GroupMember crashed = new GroupMember(source, brokers, 0);
      assertThat(crashed.setLocks(crashed.allocateQueues())).hasSize(4);
    }

    try (SourceConnection connection = connect(topic.source());
        DrivenReader next = new DrivenReader(connection, 0)) {
      assertThat(texts(take(List.of(next), 40).getFirst())).hasSize(40);
    }
  }

  @Test
  void finiteRunsOfTwoProcessesEndOnceBothHaveDoneTheirShare() throws Exception {
    sendToEachQueue(0);
    try (ExecutorService threads = Executors.newFixedThreadPool(2)) {
      Future<List<String>> one = threads.submit(() -> texts(deliverAll(topic.source())));
      Future<List<String>> other = threads.submit(() -> texts(deliverAll(topic.source())));

      assertThat(Stream.concat(one.get().stream(), other.get().stream()))
          .containsExactlyInAnyOrderElementsOf(numbers(0, 40));
    }
    assertThat(topic.committed()).containsOnly(10L);
  }
}
