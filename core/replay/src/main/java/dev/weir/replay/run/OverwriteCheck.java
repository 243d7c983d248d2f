package dev.weir.replay.run;

import dev.weir.api.error.Errors;
import dev.weir.api.error.FailureClass;
import dev.weir.api.error.WeirException;
import dev.weir.api.report.ErrorRecord;
import dev.weir.api.sink.Block;
import dev.weir.api.sink.Replica;
import dev.weir.api.sink.WriteResult;
import dev.weir.replay.store.ErrorLog;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;

/**
 * Finds, in a dry run, the records that would replace a row of a keyed sink. It reports each such
 * row as rejected, so that the engine traces the row back to its record.
 */
final class OverwriteCheck {
  private final List<String> keyedSinks;
  private final boolean rejectsAll;
  private final ErrorLog.Selection chosen;
  private final Set<String> sinksAtRisk = ConcurrentHashMap.newKeySet();
  private final Map<String, BitSet> entriesBySink = new ConcurrentHashMap<>();
  private boolean hasUntracedRows;

  /** With {@code rejectsAll}, every row is rejected and no key is looked up. */
  OverwriteCheck(List<String> keyedSinks, boolean rejectsAll, ErrorLog.Selection chosen) {
    this.keyedSinks = keyedSinks;
    this.rejectsAll = rejectsAll;
    this.chosen = chosen;
  }

  /** Looks the rows' keys up instead of writing them. Called on an I/O thread. */
  WriteResult lookUpKeys(String sink, Replica<Block> replica, Block block) {
    if (!keyedSinks.contains(sink)) {
      return WriteResult.WRITTEN;
    }
    int[] rows = IntStream.range(0, block.rowCount()).toArray();
    try {
      rows = rejectsAll ? rows : replica.mayOverwrite(block);
    } catch (WeirException failure) {
      if (failure.failureClass() == FailureClass.RETRYABLE) {
        throw failure;
      }
      if (failure.failureClass() == FailureClass.RECORD && rows.length > 1) {
        return WriteResult.Split.inHalves(rows.length);
      }
      // The sink cannot tell, as when its user may write but not read.
    }
    if (rows.length == 0) {
      return WriteResult.WRITTEN;
    }
    sinksAtRisk.add(sink);
    WeirException taken = Errors.SINK_REJECTED.because("the sink may have a row with this key");
    Map<Integer, WeirException> rejected = new HashMap<>();
    Arrays.stream(rows).forEach(row -> rejected.put(row, taken));
    return new WriteResult.RowsRejected(rejected);
  }

  /** Collects the rejected items of a payload that has completed. */
  void collect(TrackedPayload payload) {
    hasUntracedRows |= payload.untracedFailures.stream().anyMatch(OverwriteCheck::isRejection);
    for (ItemOutcome outcome : payload.outcomes) {
      for (String sink : outcome.rejectingSinks) {
        entriesBySink
            .computeIfAbsent(sink, _ -> new BitSet())
            .set(chosen.entryOf(outcome.item.id()));
      }
    }
  }

  static boolean isRejection(ErrorRecord failure) {
    return failure.stage().equals(failure.sink())
        && failure.code().equals(Errors.SINK_REJECTED.code());
  }

  /** For each sink, those of the {@code sent} entries that would replace a row. */
  Map<String, BitSet> entriesAtRisk(int[] sent) {
    BitSet all = new BitSet();
    Arrays.stream(sent).forEach(all::set);
    Map<String, BitSet> entriesAtRisk = new LinkedHashMap<>();
    for (String sink : keyedSinks) {
      if (sinksAtRisk.contains(sink)) {
        // A row that a stage has held back cannot be traced, so it may belong to any record.
        entriesAtRisk.put(sink, hasUntracedRows ? all : entriesBySink.getOrDefault(sink, all));
      }
    }
    return entriesAtRisk;
  }
}
