/**
 * Supervises the pipelines of one process. One thread scans the folder, and two timer threads
 * sample the counts and index the error files. Each pipeline is started and stopped by its own
 * queue of tasks.
 */
@NullMarked
package dev.weir.server.supervisor;

import org.jspecify.annotations.NullMarked;
