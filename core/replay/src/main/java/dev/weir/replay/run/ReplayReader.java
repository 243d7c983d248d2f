package dev.weir.replay.run;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.partitioningBy;

import dev.weir.api.report.ErrorRecord;
import dev.weir.api.source.Change;
import dev.weir.api.source.Lane;
import dev.weir.api.source.Payload;
import dev.weir.api.source.PolledBatch;
import dev.weir.api.source.SourceReader;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The source reader of a replay. It returns one batch at a time, and the next only once the outcome
 * of the last is stored.
 *
 * <p>A change is replayed as its key's current row. That row may change while it is in flight, and
 * the running pipeline may write the newer row first. So the reader fetches each row again after
 * its delivery, and sends it again if it has changed.
 */
final class ReplayReader implements SourceReader {
  private static final Lane LANE = new Lane("replay", "");

  /** The end offset of every batch, which is greater than the place of any payload. */
  private static final long END = Long.MAX_VALUE;

  /** The most times that the row of a key that keeps changing is sent. */
  private static final int MAX_ROUNDS = 5;

  private final Iterator<List<List<ReplayItem>>> batches;
  private final Function<ErrorRecord, @Nullable Payload> payloads;
  private final Listener outcomes;
  private final WriteTokens tokens;
  private final boolean collectsElements;

  private final List<List<ReplayItem>> toResend = new ArrayList<>();
  private List<List<ReplayItem>> unsettled = List.of();
  private List<TrackedPayload> sent = List.of();
  private String token = "";
  private int acknowledged;
  private int round;
  private long places;

  /** True while the stored state of the batch is still {@code SENDING}. */
  private boolean tokenIsOpen;

  /** True if the unsettled records were already sent before the reader was reopened. */
  private boolean isSecondAttempt;

  /** Is told what happens to each batch, on the engine's worker. */
  interface Listener {
    /** Called before anything of a batch is sent. Returns the batch's token. */
    default String sending(List<List<ReplayItem>> batch) {
      return "";
    }

    /** Called with payloads that have completed, and again with the same ones if it throws. */
    void settle(String token, List<TrackedPayload> payloads);

    /** Called with items whose source row changed each time that it was sent. */
    default void leaveChanging(List<ReplayItem> items) {}
  }

  /**
   * @param payloads returns the payload to send for a record, or null if there is nothing to send
   * @param collectsElements whether each payload is given {@link ElementDigests}
   */
  ReplayReader(
      Iterator<List<List<ReplayItem>>> batches,
      Function<ErrorRecord, @Nullable Payload> payloads,
      Listener outcomes,
      WriteTokens tokens,
      boolean collectsElements) {
    this.collectsElements = collectsElements;
    this.batches = batches;
    this.payloads = payloads;
    this.outcomes = outcomes;
    this.tokens = tokens;
  }

  /** Prepares to send the unacknowledged payloads again, after a retryable failure. */
  ReplayReader reopened() {
    settle();
    isSecondAttempt |= !sent.isEmpty();
    sent = List.of();
    return this;
  }

  /**
   * Called after a clean stop. Cancels a batch that was polled but never written, so that the next
   * replay does not warn of duplicates.
   *
   * @param wasInterrupted matches the ids that an earlier replay may have delivered
   */
  void stopped(Predicate<String> wasInterrupted) {
    boolean mayHaveArrived =
        isSecondAttempt
            || sent.stream()
                .flatMap(payload -> payload.outcomes.stream())
                .anyMatch(outcome -> outcome.rows > 0 || wasInterrupted.test(outcome.item.id()));
    if (tokenIsOpen && !mayHaveArrived) {
      outcomes.settle(token, List.of());
    }
  }

  @Override
  public @Nullable PolledBatch poll(Predicate<Lane> wanted, Duration maxWait) {
    if (!sent.isEmpty() || !wanted.test(LANE)) {
      return null;
    }
    if (unsettled.isEmpty() && !toResend.isEmpty()) {
      unsettled = List.copyOf(toResend);
      toResend.clear();
      round++;
    }
    while (unsettled.isEmpty()) {
      if (!batches.hasNext()) {
        return null;
      }
      unsettled = batches.next();
      round = 1;
    }
    token = outcomes.sending(unsettled);
    tokenIsOpen = true;
    tokens.begin(token);
    sent = unsettled.stream().map(this::track).toList();
    List<TrackedPayload> withContent =
        sent.stream().filter(each -> each.value() != null || each.change() != null).toList();
    return new PolledBatch(LANE, withContent, END, 0);
  }

  @Override
  public boolean commit(Map<Lane, Long> nextOffsets) {
    Long next = nextOffsets.get(LANE);
    if (next != null) {
      acknowledged = (int) sent.stream().takeWhile(payload -> payload.place() < next).count();
      settle();
    }
    return true;
  }

  @Override
  public boolean isExhausted() {
    return unsettled.isEmpty() && toResend.isEmpty() && !batches.hasNext();
  }

  @Override
  public void close() {}

  private void settle() {
    if (acknowledged == 0) {
      return;
    }
    Map<Boolean, List<TrackedPayload>> byStaleness =
        sent.subList(0, acknowledged).stream().collect(partitioningBy(this::isStale));
    outcomes.settle(token, requireNonNull(byStaleness.get(false)));
    tokenIsOpen = false;
    for (TrackedPayload stale : requireNonNull(byStaleness.get(true))) {
      if (round < MAX_ROUNDS) {
        toResend.add(stale.items());
      } else {
        outcomes.leaveChanging(stale.items());
      }
    }
    unsettled = unsettled.subList(acknowledged, unsettled.size());
    sent = sent.subList(acknowledged, sent.size());
    acknowledged = 0;
    if (sent.isEmpty()) {
      isSecondAttempt = false;
      tokens.begin(null);
    }
  }

  private boolean isStale(TrackedPayload delivered) {
    Change change = delivered.change();
    if (change == null) {
      return false;
    }
    TrackedPayload current = track(delivered.items());
    return change.operation() != requireNonNull(current.change()).operation()
        || !Objects.equals(delivered.value(), current.value());
  }

  private TrackedPayload track(List<ReplayItem> items) {
    ErrorRecord record = items.getFirst().record();
    Payload payload = payloads.apply(record);
    // If there is nothing to send, an empty payload lets the record be resolved with its batch.
    return new TrackedPayload(
        payload != null ? payload : PayloadRestorer.Stored.of(record, null, null, null),
        places++,
        items,
        collectsElements ? new ElementDigests() : null);
  }
}
