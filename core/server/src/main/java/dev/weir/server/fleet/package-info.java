/**
 * The pipelines of one process, and what is known of each. One thread watches the folder, one
 * samples the counts, one indexes the error files, and each pipeline is started and stopped by
 * tasks that take turns.
 */
@NullMarked
package dev.weir.server.fleet;

import org.jspecify.annotations.NullMarked;
