package dev.weir.replay;

import dev.weir.api.source.Lane;
import dev.weir.api.source.Payload;
import dev.weir.api.source.PolledBatch;
import dev.weir.api.source.SourceReader;
import dev.weir.engine.errors.ErrorRecord;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The reader of a replay. It gives one batch at a time, and the next once that is recorded. */
final class Sender implements SourceReader {
  private static final Lane LANE = new Lane("replay", "");

  /** Payloads keep their own offsets, so the end of a batch is one that none of them has. */
  private static final long END = Long.MAX_VALUE;

  private final Batches batches;
  private final Function<ErrorRecord, @Nullable Payload> payloads;
  private final Outcomes outcomes;
  private final Tokens tokens;

  private List<List<Target.Sent>> unsettled = List.of();
  private List<Resend> sent = List.of();
  private String token = "";
  private int answered;

  /**
   * @param payloads gives what is sent for a record, or null if nothing need be
   */
  Sender(
      Batches batches,
      Function<ErrorRecord, @Nullable Payload> payloads,
      Outcomes outcomes,
      Tokens tokens) {
    this.batches = batches;
    this.payloads = payloads;
    this.outcomes = outcomes;
    this.tokens = tokens;
  }

  /** After a retryable failure, what the sinks have not answered for is sent anew. */
  Sender reopened() {
    settle();
    sent = List.of();
    return this;
  }

  @Override
  public @Nullable PolledBatch poll(Predicate<Lane> wanted, Duration maxWait) {
    if (!sent.isEmpty() || !wanted.test(LANE)) {
      return null;
    }
    while (unsettled.isEmpty()) {
      if (!batches.hasNext()) {
        return null;
      }
      unsettled = batches.next();
    }
    token = outcomes.sending(unsettled);
    tokens.begin(token);
    sent = unsettled.stream().map(this::resend).toList();
    List<Resend> withContent =
        sent.stream().filter(each -> each.value() != null || each.change() != null).toList();
    return new PolledBatch(LANE, withContent, END, 0);
  }

  @Override
  public boolean commit(Map<Lane, Long> nextOffsets) {
    Long next = nextOffsets.get(LANE);
    if (next != null) {
      // Payloads of several lanes may share an offset, so only those before the first are certain.
      answered = (int) sent.stream().takeWhile(payload -> payload.offset() != next).count();
      settle();
    }
    return true;
  }

  @Override
  public boolean isExhausted() {
    return unsettled.isEmpty() && !batches.hasNext();
  }

  @Override
  public void close() {}

  private void settle() {
    if (answered == 0) {
      return;
    }
    outcomes.settle(token, sent.subList(0, answered));
    unsettled = unsettled.subList(answered, unsettled.size());
    sent = sent.subList(answered, sent.size());
    answered = 0;
    if (sent.isEmpty()) {
      tokens.begin(null);
    }
  }

  private Resend resend(List<Target.Sent> targets) {
    ErrorRecord record = targets.getFirst().record();
    Payload payload = payloads.apply(record);
    // With nothing to send, it is resolved along with the others.
    return new Resend(
        payload != null ? payload : new Payloads.Stored(record, null, null, null), targets);
  }
}
