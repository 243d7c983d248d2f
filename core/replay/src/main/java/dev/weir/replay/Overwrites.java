package dev.weir.replay;

import dev.weir.api.error.Errors;
import dev.weir.api.error.FailureClass;
import dev.weir.api.error.WeirException;
import dev.weir.api.report.ErrorRecord;
import dev.weir.api.sink.Block;
import dev.weir.api.sink.Replica;
import dev.weir.api.sink.WriteResult;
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
 * Finds, in a run that writes nothing, the records that would replace a row of a keyed sink. Each
 * such row is answered as rejected, so the engine traces it back to its record.
 */
final class Overwrites {
  private final List<String> keyedSinks;
  private final boolean rejectsAll;
  private final Archive.Selection chosen;
  private final Set<String> sinksAtRisk = ConcurrentHashMap.newKeySet();
  private final Map<String, BitSet> entriesBySink = new ConcurrentHashMap<>();
  private boolean hasUntracedRows;

  /**
   * @param rejectsAll whether every row counts, without a look
   */
  Overwrites(List<String> keyedSinks, boolean rejectsAll, Archive.Selection chosen) {
    this.keyedSinks = keyedSinks;
    this.rejectsAll = rejectsAll;
    this.chosen = chosen;
  }

  /** Takes the place of a write, on an I/O thread. */
  WriteResult look(String sink, Replica<Block> replica, Block block) {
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

  /** Notes the records of a payload for which the sinks have answered. */
  void count(Resend payload) {
    hasUntracedRows |= payload.strays().stream().anyMatch(Overwrites::isRejection);
    for (Fate fate : payload.fates()) {
      for (String sink : fate.rejectingSinks()) {
        entriesBySink
            .computeIfAbsent(sink, _ -> new BitSet())
            .set(chosen.entryOf(fate.target.record().id()));
      }
    }
  }

  static boolean isRejection(ErrorRecord failure) {
    return failure.stage().equals(failure.sink())
        && failure.code().equals(Errors.SINK_REJECTED.code());
  }

  /**
   * For each sink that may lose a row, the entries that would replace one, of those that were
   * {@code sent}.
   */
  Map<String, BitSet> found(int[] sent) {
    BitSet all = new BitSet();
    Arrays.stream(sent).forEach(all::set);
    Map<String, BitSet> found = new LinkedHashMap<>();
    for (String sink : keyedSinks) {
      if (sinksAtRisk.contains(sink)) {
        // A row that a stage has held back may be of any record.
        found.put(sink, hasUntracedRows ? all : entriesBySink.getOrDefault(sink, all));
      }
    }
    return found;
  }
}
