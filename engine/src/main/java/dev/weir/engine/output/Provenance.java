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
import org.jspecify.annotations.Nullable;

/** The origin of each row of a batch. It holds their tickets until it is released. */
final class Provenance {
  static final int BYTES_PER_ROW = Long.BYTES;

  private final List<Span> spans = new ArrayList<>();
  private long[] payloadAndChild;
  private int rows;
  private @Nullable Ticket lastTicket;

  /** Consecutive rows of one ticket. */
  private record Span(int firstRow, Ticket ticket) {}

  Provenance(int expectedRows) {
    payloadAndChild = new long[Math.max(expectedRows, 16)];
  }

  void add(Ticket ticket, int payload, int child) {
    if (!ticket.equals(lastTicket)) {
      ticket.hold();
      spans.add(new Span(rows, ticket));
      lastTicket = ticket;
    }
    if (rows == payloadAndChild.length) {
      payloadAndChild = Arrays.copyOf(payloadAndChild, rows * 2);
    }
    payloadAndChild[rows++] = ((long) payload << 32) | Integer.toUnsignedLong(child);
  }

  int rows() {
    return rows;
  }

  Origin origin(int row) {
    Objects.checkIndex(row, rows);
    int found =
        Collections.binarySearch(
            spans, new Span(row, spans.getFirst().ticket), Comparator.comparingInt(Span::firstRow));
    Span span = spans.get(found >= 0 ? found : -found - 2);
    return new Origin(span.ticket, (int) (payloadAndChild[row] >>> 32), (int) payloadAndChild[row]);
  }

  /** The rows that should no longer be sent. Any thread may ask, once the batch is sealed. */
  BitSet withdrawnRows() {
    BitSet withdrawn = new BitSet();
    for (int i = 0; i < spans.size(); i++) {
      if (spans.get(i).ticket.isWithdrawn()) {
        withdrawn.set(
            spans.get(i).firstRow, i + 1 < spans.size() ? spans.get(i + 1).firstRow : rows);
      }
    }
    return withdrawn;
  }

  long firstPolledAtNanos() {
    return spans.getFirst().ticket.polledAtNanos();
  }

  void fail(WeirException cause, long nowNanos) {
    for (Span span : spans) {
      span.ticket.failAt(0, cause, nowNanos);
    }
  }

  void release() {
    spans.forEach(span -> span.ticket.release());
  }
}
