package dev.weir.engine.output;

import dev.weir.api.error.WeirException;
import dev.weir.engine.checkpoint.RecordRef;
import dev.weir.engine.checkpoint.Ticket;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.function.ObjIntConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Maps each row of a sink batch to the record that it was made from, and holds those records'
 * tickets until it is released.
 *
 * <p>Within a ticket, a row's payload and child are packed into one number. From row to row that
 * number usually grows by one: with the child in a fan-out, and otherwise with the payload. Only
 * the rows at which it jumps are stored, so adding a row usually allocates nothing.
 */
public final class Provenance {
  private static final long NO_FAN_OUT = 1L << 62;

  private final List<Span> spans = new ArrayList<>();
  private int[] jumpRows = new int[16];
  private long[] jumpNumbers = new long[16];
  private int jumps;
  private int rows;
  private long lastNumber = Long.MIN_VALUE;
  private @Nullable Ticket lastTicket;

  /** Consecutive rows of one ticket, which have one hold on it. */
  private record Span(int firstRow, Ticket ticket) {}

  /** Adds a row, and returns the number of rows. */
  int add(Ticket ticket, int payload, int child) {
    if (!ticket.equals(lastTicket)) {
      ticket.hold();
      spans.add(new Span(rows, ticket));
      lastTicket = ticket;
    }
    long number = child == 0 ? NO_FAN_OUT + payload : ((long) payload << 32) + child;
    if (number != lastNumber + 1) {
      jump(number);
    }
    lastNumber = number;
    return ++rows;
  }

  public int rows() {
    return rows;
  }

  long sizeBytes() {
    return (long) jumps * (Integer.BYTES + Long.BYTES);
  }

  public RecordRef recordOf(int row) {
    Objects.checkIndex(row, rows);
    Span wanted = new Span(row, spans.getFirst().ticket);
    Span span =
        spans.get(
            atOrBefore(
                Collections.binarySearch(spans, wanted, Comparator.comparingInt(Span::firstRow))));
    int jump = atOrBefore(Arrays.binarySearch(jumpRows, 0, jumps, row));
    long number = jumpNumbers[jump] + row - jumpRows[jump];
    return number >= NO_FAN_OUT
        ? new RecordRef(span.ticket, (int) number, 0)
        : new RecordRef(span.ticket, (int) (number >>> 32), (int) number);
  }

  public void forEachRow(ObjIntConsumer<Ticket> action) {
    for (int i = 0; i < spans.size(); i++) {
      for (int row = spans.get(i).firstRow; row < endOfSpan(i); row++) {
        action.accept(spans.get(i).ticket, row);
      }
    }
  }

  /** The rows of {@linkplain Ticket#isWithdrawn withdrawn} tickets. Thread-safe after the seal. */
  BitSet withdrawnRows() {
    BitSet withdrawn = new BitSet();
    for (int i = 0; i < spans.size(); i++) {
      if (spans.get(i).ticket.isWithdrawn()) {
        withdrawn.set(spans.get(i).firstRow, endOfSpan(i));
      }
    }
    return withdrawn;
  }

  long firstPolledAtNanos() {
    return spans.getFirst().ticket.polledAtNanos;
  }

  /** Fails every ticket from its first payload on. */
  void fail(WeirException cause, long nowNanos) {
    for (Span span : spans) {
      span.ticket.failAt(0, cause, nowNanos);
    }
  }

  /** Fails only these rows, so that the payloads before them can still be committed. */
  void fail(BitSet failed, WeirException cause, long nowNanos) {
    failed.stream()
        .mapToObj(this::recordOf)
        .forEach(ref -> ref.ticket().failAt(ref.payloadIndex(), cause, nowNanos));
  }

  void release() {
    spans.forEach(span -> span.ticket.release());
  }

  private int endOfSpan(int index) {
    return index + 1 < spans.size() ? spans.get(index + 1).firstRow : rows;
  }

  private void jump(long number) {
    if (jumps == jumpRows.length) {
      jumpRows = Arrays.copyOf(jumpRows, jumps * 2);
      jumpNumbers = Arrays.copyOf(jumpNumbers, jumps * 2);
    }
    jumpRows[jumps] = rows;
    jumpNumbers[jumps++] = number;
  }

  private static int atOrBefore(int searchResult) {
    return searchResult >= 0 ? searchResult : -searchResult - 2;
  }
}
