package dev.weir.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.api.config.Setting;
import dev.weir.api.error.Errors;
import dev.weir.api.source.Meta;
import dev.weir.api.source.Payload;
import dev.weir.api.source.PolledBatch;
import dev.weir.api.source.Rewindable;
import dev.weir.api.source.Source;
import dev.weir.api.source.SourceConnection;
import dev.weir.api.source.SourceContext;
import dev.weir.toolkit.source.SingleLaneSource;
import dev.weir.toolkit.source.SourceMessage;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Gatherers;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

final class SingleLaneSourceTest {
  @TempDir Path state;

  /** A table that is read by id, a page at a time. The ids have gaps. */
  private static SingleLaneSource.Reader pages(List<String> rows, long position) {
    Iterator<List<SourceMessage>> pages =
        IntStream.range(0, rows.size())
            .filter(index -> 10L * index >= position)
            .mapToObj(index -> SourceMessage.of(10L * index, rows.get(index)))
            .gather(Gatherers.windowFixed(8))
            .iterator();
    return () -> pages.hasNext() ? pages.next() : null;
  }

  private record Table(
      String name,
      @Setting(value = "", tuning = true) List<String> rows,
      @Setting(value = "", tuning = true) int pageSize)
      implements SingleLaneSource {
    @Override
    public Reader open(long position, SourceContext context) {
      return pages(rows, position);
    }

    @Override
    public boolean isFinite() {
      return true;
    }
  }

  private record Queue(List<String> rows, AtomicLong cursor)
      implements SingleLaneSource, SingleLaneSource.PositionStore {
    @Override
    public Reader open(long position, SourceContext context) {
      return pages(rows, position);
    }

    @Override
    public boolean isFinite() {
      return true;
    }

    @Override
    public PositionStore serverPositions() {
      return this;
    }

    @Override
    public long load() {
      return cursor.get();
    }

    @Override
    public void save(long position) {
      cursor.set(position);
    }
  }

  @Nested
  final class WithItsPositionInTheStateDirectory extends SourceContract {
    @Override
    protected Source sourceOf(List<String> payloads) {
      return new Table("orders", payloads, 8);
    }
  }

  @Nested
  final class WithItsPositionOnItsServer extends SourceContract {
    @Override
    protected Source sourceOf(List<String> payloads) {
      return new Queue(payloads, new AtomicLong());
    }
  }

  @Test
  void storedPositionCanBeRewound() {
    Table table = new Table("orders", List.of("a", "b"), 8);
    assertThat(table.keepsState()).isTrue();
    assertThat(table.hasProgress(state)).isFalse();
    deliver(table);
    assertThat(table.hasProgress(state)).isTrue();

    Rewindable.of(table).rewind(state);

    assertThat(deliver(table)).containsExactly(0L, 10L);
  }

  @Test
  @Tag("at-least-once")
  void positionSurvivesTuningButIsNotAppliedToAnotherPlace() {
    deliver(new Table("orders", List.of("a"), 8));

    assertThat(deliver(new Table("orders", List.of("a"), 100))).isEmpty();
    assertThat(deliver(new Table("refunds", List.of("a"), 8))).containsExactly(0L);
  }

  @Test
  void serverThatKeepsThePositionNeedsNoState() {
    Queue queue = new Queue(List.of("a"), new AtomicLong());
    deliver(queue);

    assertThat(state).isEmptyDirectory();
    assertThat(queue.keepsState()).isFalse();
    assertThat(queue.resumesFrom()).isNotNull();
    assertThat(Rewindable.of(queue)).isNull();
  }

  @Test
  void previewOfAnEndlessSourceReadsWhatIsThereAndStoresNothing() {
    SingleLaneSource endless =
        (position, _) -> {
          Iterator<SourceMessage> left = List.of(SourceMessage.of(position, "a")).iterator();
          return () -> left.hasNext() ? List.of(left.next()) : List.of();
        };

    assertThat(deliver(endless, new TestContext(state).asPreview())).containsExactly(0L);
    assertThat(state).isEmptyDirectory();
  }

  @Test
  @Tag("at-least-once")
  void outageIsRetryableAndTheNextReaderOpensAtTheCommit() {
    AtomicBoolean isDown = new AtomicBoolean(true);
    SingleLaneSource flaky =
        (position, _) -> {
          SingleLaneSource.Reader reader = pages(List.of("a", "b"), position);
          return () -> {
            List<SourceMessage> page = reader.read();
            if (page == null && isDown.getAndSet(false)) {
              throw new IOException("reset");
            }
            return page;
          };
        };
    try (SourceConnection connection = flaky.connect(new TestContext(state))) {
      try (DrivenReader reader = new DrivenReader(connection, 0)) {
        reader.commit(reader.nextWithPayloads().lane(), 1);
        assertThatThrownBy(reader::readToEnd).hasMessageContaining("transport.connection.failed");
      }
      try (DrivenReader reader = new DrivenReader(connection, 0)) {
        assertThat(offsetsOf(reader.readToEnd())).containsExactly(10L);
      }
    }
  }

  @Test
  void firstPayloadKeepsItsMetadataAndIsStillRead() {
    SourceMessage message =
        SourceMessage.of(3, "a")
            .withMeta(Instant.EPOCH, new byte[] {1}, List.of(new Meta.Header("h", new byte[] {2})));
    Iterator<SourceMessage> left = List.of(message).iterator();
    SingleLaneSource source = (_, _) -> () -> left.hasNext() ? List.of(left.next()) : null;

    try (SourceConnection connection = source.connect(new TestContext(state))) {
      Payload first = connection.firstPayloads().findFirst().orElseThrow();
      assertThat(first.timestamp()).isEqualTo(Instant.EPOCH);
      assertThat(first.key()).containsExactly(1);
      assertThat(first.header("h")).containsExactly(2);
      try (DrivenReader reader = new DrivenReader(connection, 0)) {
        assertThat(offsetsOf(reader.readToEnd())).containsExactly(3L);
      }
    }
  }

  @Test
  void failureOfTheFirstReadFailsTheConnect() {
    SingleLaneSource missing =
        (_, _) ->
            () -> {
              throw Errors.NOT_FOUND.because("there is no such table");
            };

    assertThatThrownBy(() -> missing.connect(new TestContext(state)))
        .hasMessageContaining("no such table");
  }

  @Test
  void offsetThatGoesBackStopsTheRun() {
    SingleLaneSource stuck = (_, _) -> () -> List.of(SourceMessage.of(5, "a"));

    assertThatThrownBy(() -> deliver(stuck)).hasMessageContaining("gave offset 5 at position 6");
  }

  @Test
  void closingInterruptsAReadThatBlocks() throws InterruptedException {
    CountDownLatch reading = new CountDownLatch(1);
    CountDownLatch ended = new CountDownLatch(1);
    SingleLaneSource blocked =
        (_, _) ->
            () -> {
              try {
                reading.countDown();
                Thread.sleep(Long.MAX_VALUE);
                return List.of();
              } finally {
                ended.countDown();
              }
            };
    try (SourceConnection connection = blocked.connect(new TestContext(state));
        DrivenReader reader = new DrivenReader(connection, 0)) {
      reading.await();
      assertThat(reader.poll()).isNull();
    }

    assertThat(ended.await(1, TimeUnit.MINUTES)).isTrue();
  }

  private List<Long> deliver(Source source) {
    return deliver(source, new TestContext(state));
  }

  private static List<Long> deliver(Source source, TestContext context) {
    try (SourceConnection connection = source.connect(context);
        DrivenReader reader = new DrivenReader(connection, 0)) {
      return offsetsOf(reader.deliverToEnd());
    }
  }

  private static List<Long> offsetsOf(List<PolledBatch> batches) {
    return batches.stream()
        .flatMap(batch -> batch.payloads().stream())
        .map(Payload::offset)
        .toList();
  }
}
