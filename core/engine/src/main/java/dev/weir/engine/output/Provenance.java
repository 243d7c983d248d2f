package dev.weir.engine.output;

import dev.weir.api.error.WeirException;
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
 * The origin of each row of a batch. It holds their tickets until it is released.
 *
 * <p>An origin within a ticket is one number, which as a rule grows by one from row to row: with
 * the child of a fan-out, or else with the payload. Only the rows at which it jumps are stored.
 */
final class Provenance {
  private static final long NO_FAN_OUT = 1L << 62;

  private final List<Span> spans = new ArrayList<>();
  private int[] jumpRows = new int[16];
  private long[] jumpOrigins = new long[16];
  private int jumps;
  private int rows;
  private long lastOrigin = Long.MIN_VALUE;
  private @Nullable Ticket lastTicket;

  /** Consecutive rows of one ticket. */
  private record Span(int firstRow, Ticket ticket) {}

  /** Returns the number of rows. */
  int add(Ticket ticket, int payload, int child) {
    if (!ticket.equals(lastTicket)) {
      ticket.hold();
      spans.add(new Span(rows, ticket));
      lastTicket = ticket;
    }
    long origin = child == 0 ? NO_FAN_OUT + payload : ((long) payload << 32) + child;
    if (origin != lastOrigin + 1) {
      jump(origin);
    }
    lastOrigin = origin;
    return ++rows;
  }

  int rows() {
    return rows;
  }

  long sizeBytes() {
    return (long) jumps * (Integer.BYTES + Long.BYTES);
  }

  Origin origin(int row) {
    Objects.checkIndex(row, rows);
    Span wanted = new Span(row, spans.getFirst().ticket);
    Span span =
        spans.get(
            atOrBefore(
                Collections.binarySearch(spans, wanted, Comparator.comparingInt(Span::firstRow))));
    int jump = atOrBefore(Arrays.binarySearch(jumpRows, 0, jumps, row));
    long origin = jumpOrigins[jump] + row - jumpRows[jump];
    return origin >= NO_FAN_OUT
        ? new Origin(span.ticket, (int) origin, 0)
        : new Origin(span.ticket, (int) (origin >>> 32), (int) origin);
  }

  /** The rows that should no longer be sent. Any thread may ask, once the batch is sealed. */
  BitSet withdrawnRows() {
    BitSet withdrawn = new BitSet();
    for (int i = 0; i < spans.size(); i++) {
      if (spans.get(i).ticket.isWithdrawn()) {
        withdrawn.set(spans.get(i).firstRow, endOfSpan(i));
      }
    }
    return withdrawn;
  }

  void forEachRow(ObjIntConsumer<Ticket> action) {
    for (int i = 0; i < spans.size(); i++) {
      for (int row = spans.get(i).firstRow; row < endOfSpan(i); row++) {
        action.accept(spans.get(i).ticket, row);
      }
    }
  }

  long firstPolledAtNanos() {
    return spans.getFirst().ticket.polledAtNanos();
  }

  void fail(WeirException cause, long nowNanos) {
    for (Span span : spans) {
      span.ticket.failAt(0, cause, nowNanos);
    }
  }

  /** Fails only these rows, so that what is before them in their lanes can be committed. */
  void fail(BitSet failed, WeirException cause, long nowNanos) {
    failed.stream()
        .mapToObj(this::origin)
        .forEach(origin -> origin.ticket().failAt(origin.payload(), cause, nowNanos));
  }

  void release() {
    spans.forEach(span -> span.ticket.release());
  }

  private int endOfSpan(int index) {
    return index + 1 < spans.size() ? spans.get(index + 1).firstRow : rows;
  }

  private void jump(long origin) {
    if (jumps == jumpRows.length) {
      jumpRows = Arrays.copyOf(jumpRows, jumps * 2);
      jumpOrigins = Arrays.copyOf(jumpOrigins, jumps * 2);
    }
    jumpRows[jumps] = rows;
    jumpOrigins[jumps++] = origin;
  }

  private static int atOrBefore(int searchResult) {
    return searchResult >= 0 ? searchResult : -searchResult - 2;
  }
}
