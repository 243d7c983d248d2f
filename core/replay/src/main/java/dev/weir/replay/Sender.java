package dev.weir.replay;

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
 * The reader of a replay. It gives one batch at a time, and the next once that is recorded.
 *
 * <p>A key's present row may change on its way, and the running pipeline may write the newer one
 * first. So each is read again once it is delivered, and is sent anew unless it is still the same.
 */
final class Sender implements SourceReader {
  private static final Lane LANE = new Lane("replay", "");

  /** The end of a batch is past the place of any payload. */
  private static final long END = Long.MAX_VALUE;

  /** How often the row of a key that keeps changing is sent. */
  private static final int MAX_ROUNDS = 5;

  private final Iterator<List<List<Target.Sent>>> batches;
  private final Function<ErrorRecord, @Nullable Payload> payloads;
  private final Outcomes outcomes;
  private final Tokens tokens;
  private final boolean notesElements;

  private final List<List<Target.Sent>> overtaken = new ArrayList<>();
  private List<List<Target.Sent>> unsettled = List.of();
  private List<Resend> sent = List.of();
  private String token = "";
  private int answered;
  private int round;
  private long places;

  /** Whether the stored token still says that all of its batch is being sent. */
  private boolean tokenIsOpen;

  /** Whether a reader before this one has sent the unsettled records. */
  private boolean isSecondAttempt;

  /**
   * @param payloads gives what is sent for a record, or null if nothing need be
   * @param notesElements whether each payload is given {@link Elements}
   */
  Sender(
      Iterator<List<List<Target.Sent>>> batches,
      Function<ErrorRecord, @Nullable Payload> payloads,
      Outcomes outcomes,
      Tokens tokens,
      boolean notesElements) {
    this.notesElements = notesElements;
    this.batches = batches;
    this.payloads = payloads;
    this.outcomes = outcomes;
    this.tokens = tokens;
  }

  /** After a retryable failure, what the sinks have not answered for is sent anew. */
  Sender reopened() {
    settle();
    isSecondAttempt |= !sent.isEmpty();
    sent = List.of();
    return this;
  }

  /**
   * After a stop at which the sinks have answered for all that they were sent. A batch that was
   * taken but not begun is called off, so that the next replay does not warn of duplicates.
   *
   * @param wasInterrupted tells the ids that an earlier replay may have delivered
   */
  void stopped(Predicate<String> wasInterrupted) {
    boolean mayHaveArrived =
        isSecondAttempt
            || sent.stream()
                .flatMap(payload -> payload.fates().stream())
                .anyMatch(fate -> fate.hasRows() || wasInterrupted.test(fate.target.record().id()));
    if (tokenIsOpen && !mayHaveArrived) {
      outcomes.settle(token, List.of());
    }
  }

  @Override
  public @Nullable PolledBatch poll(Predicate<Lane> wanted, Duration maxWait) {
    if (!sent.isEmpty() || !wanted.test(LANE)) {
      return null;
    }
    if (unsettled.isEmpty() && !overtaken.isEmpty()) {
      unsettled = List.copyOf(overtaken);
      overtaken.clear();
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
    sent = unsettled.stream().map(this::resend).toList();
    List<Resend> withContent =
        sent.stream().filter(each -> each.value() != null || each.change() != null).toList();
    return new PolledBatch(LANE, withContent, END, 0);
  }

  @Override
  public boolean commit(Map<Lane, Long> nextOffsets) {
    Long next = nextOffsets.get(LANE);
    if (next != null) {
      answered = (int) sent.stream().takeWhile(payload -> payload.place() < next).count();
      settle();
    }
    return true;
  }

  @Override
  public boolean isExhausted() {
    return unsettled.isEmpty() && overtaken.isEmpty() && !batches.hasNext();
  }

  @Override
  public void close() {}

  private void settle() {
    if (answered == 0) {
      return;
    }
    Map<Boolean, List<Resend>> byStaleness =
        sent.subList(0, answered).stream().collect(partitioningBy(this::isStale));
    outcomes.settle(token, requireNonNull(byStaleness.get(false)));
    tokenIsOpen = false;
    for (Resend stale : requireNonNull(byStaleness.get(true))) {
      if (round < MAX_ROUNDS) {
        overtaken.add(stale.targets());
      } else {
        outcomes.leaveChanging(stale.targets());
      }
    }
    unsettled = unsettled.subList(answered, unsettled.size());
    sent = sent.subList(answered, sent.size());
    answered = 0;
    if (sent.isEmpty()) {
      isSecondAttempt = false;
      tokens.begin(null);
    }
  }

  private boolean isStale(Resend delivered) {
    Change change = delivered.change();
    if (change == null) {
      return false;
    }
    Resend present = resend(delivered.targets());
    return change.operation() != requireNonNull(present.change()).operation()
        || !Objects.equals(delivered.value(), present.value());
  }

  private Resend resend(List<Target.Sent> targets) {
    ErrorRecord record = targets.getFirst().record();
    Payload payload = payloads.apply(record);
    // With nothing to send, it is resolved along with the others.
    return new Resend(
        payload != null ? payload : new Payloads.Stored(record, null, null, null),
        places++,
        targets,
        notesElements ? new Elements() : null);
  }
}
