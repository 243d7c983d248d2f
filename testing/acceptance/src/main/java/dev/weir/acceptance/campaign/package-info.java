/**
 * The fault campaign of {@code scripts/campaign}. A {@link dev.weir.acceptance.campaign.Trial} is a
 * pipeline, the faults that can hit its processes, and what must have arrived in the end. Each
 * process gets its faults from a thread of its own; the main thread hits the servers in between.
 */
@NullMarked
package dev.weir.acceptance.campaign;

import org.jspecify.annotations.NullMarked;
