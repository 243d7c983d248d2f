package dev.weir.engine.chain;

import java.util.function.BooleanSupplier;

/**
 * A record that waits in a stage for the outcome of an earlier record. A dedupe defers a record
 * whose key it has seen, until it knows whether the first record with that key was delivered.
 *
 * @param awaited the delivery state of the earlier record's batch
 * @param stageIndex the index of the stage in its chain
 * @param bytes the heap that the record takes
 * @param tryDrop drops the record and returns true, if the earlier record is known to be delivered.
 *     It runs no stage, so it may be called in the middle of another payload.
 * @param retry gives the record to the stage again
 */
public record DeferredRecord(
    DeliveryState awaited, int stageIndex, long bytes, BooleanSupplier tryDrop, Runnable retry) {}
