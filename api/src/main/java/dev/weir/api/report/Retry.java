package dev.weir.api.report;

import dev.weir.api.error.WeirException;
import java.time.Duration;
import java.time.Instant;

/**
 * The recovery attempt that is scheduled or in progress.
 *
 * @param stage the part that has failed: {@code source}, {@code decode}, or a sink's name
 * @param attempt counts from 1, and resets once the pipeline has been healthy for {@code
 *     max_retries_window}
 * @param delay the whole wait
 * @param at when the wait ends
 */
public record Retry(String stage, long attempt, Duration delay, Instant at, WeirException cause) {}
