package dev.weir.engine.checkpoint;

import dev.weir.api.error.WeirException;
import dev.weir.api.source.Payload;
import dev.weir.engine.chain.ChainAbort;
import dev.weir.engine.chain.ChainHost;
import dev.weir.engine.chain.FanOutPaths;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Identifies a record while its batch is in the engine.
 *
 * @param payloadIndex the index of the record's payload in the ticket's batch
 * @param child the record's number among those made from that payload; see {@link
 *     ChainHost#child()}
 */
public record RecordRef(Ticket ticket, int payloadIndex, int child) {
  public Payload payload() {
    return ticket.payload(payloadIndex);
  }

  public boolean isOfSamePayload(@Nullable RecordRef other) {
    return other != null && ticket.equals(other.ticket) && payloadIndex == other.payloadIndex;
  }

  /** The record's {@linkplain FanOutPaths path}, if it has passed this many fan-outs. */
  public List<Integer> path(int fanOuts) {
    return ticket.delivery.paths().pathOf(payloadIndex, fanOuts, child);
  }

  /** Notes that the record will not be delivered, and adds its position to the failure. */
  public WeirException fail(Throwable thrown, long nowNanos) {
    WeirException failure = ChainAbort.locate(thrown, payload());
    ticket.failAt(payloadIndex, failure, nowNanos);
    return failure;
  }
}
