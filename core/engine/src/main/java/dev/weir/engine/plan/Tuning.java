package dev.weir.engine.plan;

import dev.weir.api.Settings;
import dev.weir.api.sink.Batching;
import dev.weir.api.tuning.CheckpointSettings;
import dev.weir.api.tuning.RecoverySettings;
import dev.weir.api.tuning.RetrySettings;
import java.util.Map;

/**
 * How a pipeline runs.
 *
 * @param memoryBytes the budget, shared evenly by the workers, for payloads and batches that are
 *     not yet delivered
 * @param batching by a sink's stage name, the batch limits that replace that sink's own
 */
public record Tuning(
    int threads,
    long memoryBytes,
    CheckpointSettings checkpoint,
    RetrySettings retry,
    RecoverySettings recovery,
    Map<String, Batching> batching) {

  public Tuning {
    batching = Map.copyOf(batching);
    check(threads, memoryBytes);
  }

  public static void check(int threads, long memoryBytes) {
    Settings.require(threads > 0 && threads <= 1024, "pipeline.threads", "must be from 1 to 1,024");
    Settings.require(
        memoryBytes / threads >= 1024, "pipeline.memory", "must be at least 1 KiB a thread");
  }

  /** A quarter of the heap, and at most 256 MiB for each worker. */
  public static long defaultMemoryBytes(int threads) {
    return Math.min(Runtime.getRuntime().maxMemory() / 4, threads * (256L << 20));
  }

  public long workerBudgetBytes() {
    return memoryBytes / threads;
  }
}
