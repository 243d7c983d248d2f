package dev.weir.engine.chain;

import java.util.function.BooleanSupplier;

/**
 * A record that waits in a dedupe, to hear what becomes of an earlier one with its key.
 *
 * @param awaited the receipt of the earlier record
 * @param depth the place of the dedupe in its chain
 * @param bytes what the record keeps in the heap
 * @param drop counts it as dropped and is true, if the earlier record is known to be delivered. It
 *     runs no stage, so it can be asked in the middle of another payload.
 * @param retry offers it to the dedupe again
 */
public record Duplicate(
    Receipt awaited, int depth, long bytes, BooleanSupplier drop, Runnable retry) {}
