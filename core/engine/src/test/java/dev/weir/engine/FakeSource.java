package dev.weir.engine;

import dev.weir.api.source.Change;
import dev.weir.api.source.Lane;
import dev.weir.api.source.LaneListener;
import dev.weir.api.source.Payload;
import dev.weir.api.source.PolledBatch;
import dev.weir.api.source.Source;
import dev.weir.api.source.SourceConnection;
import dev.weir.api.source.SourceContext;
import dev.weir.api.source.SourceReader;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** A source of one lane, which gives the batches that the test has added and keeps its commits. */
public class FakeSource implements Source {
  public static final Lane LANE = new Lane("topic", "0");

  private final Deque<PolledBatch> batches = new ArrayDeque<>();
  private final List<Long> commits = new ArrayList<>();

  public record Message(Lane lane, long offset, @Nullable String text, @Nullable Change change)
      implements Payload {
    @Override
    public @Nullable ByteBuffer value() {
      return text == null ? null : ByteBuffer.wrap(text.getBytes(StandardCharsets.UTF_8));
    }
  }

  /** A batch with consecutive offsets, which retains 10 bytes for each payload. */
  public static PolledBatch batch(Lane lane, long firstOffset, List<String> texts) {
    List<Message> payloads = new ArrayList<>();
    texts.forEach(
        text -> payloads.add(new Message(lane, firstOffset + payloads.size(), text, null)));
    return new PolledBatch(lane, payloads, firstOffset + texts.size(), 10L * texts.size());
  }

  public static PolledBatch batch(Lane lane, long firstOffset, int size) {
    return batch(lane, firstOffset, Collections.nCopies(size, "text"));
  }

  public void add(PolledBatch batch) {
    batches.addLast(batch);
  }

  public List<Long> commits() {
    return commits;
  }

  @Override
  public boolean isFinite() {
    return true;
  }

  @Override
  public SourceConnection connect(SourceContext context) {
    return new SourceConnection() {
      @Override
      public List<String> tables() {
        return List.of("orders");
      }

      @Override
      public SourceReader openReader(int worker, LaneListener listener) {
        return new Reader();
      }
    };
  }

  private final class Reader implements SourceReader {
    @Override
    public @Nullable PolledBatch poll(Predicate<Lane> wanted, Duration maxWait) {
      return wanted.test(LANE) ? batches.pollFirst() : null;
    }

    @Override
    public boolean commit(Map<Lane, Long> nextOffsets) {
      commits.add(nextOffsets.get(LANE));
      return true;
    }

    @Override
    public boolean isExhausted() {
      return batches.isEmpty();
    }

    @Override
    public void close() {}
  }
}
