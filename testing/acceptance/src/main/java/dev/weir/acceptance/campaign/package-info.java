/**
 * The fault campaign of {@code scripts/campaign}. A {@link dev.weir.acceptance.campaign.Workload}
 * is a pipeline, the faults that apply to its processes, and the records that must have arrived in
 * the end. One thread for each process injects its faults; the main thread injects those of the
 * servers in between.
 */
@NullMarked
package dev.weir.acceptance.campaign;

import org.jspecify.annotations.NullMarked;
