package dev.weir.api.report;

import dev.weir.api.error.WeirException;
import java.time.Duration;
import java.time.Instant;

/**
 * The attempt that recovery is waiting for, or is making.
 *
 * @param stage the part that has failed: {@code source}, {@code decode}, or a sink's name
 * @param attempt counts from 1, and starts afresh after the window of healthy running
 * @param delay the whole wait
 * @param at when the wait ends
 */
public record Retry(String stage, long attempt, Duration delay, Instant at, WeirException cause) {}
