/**
 * Supervises the pipelines of one process. One thread scans the folder, one samples the counts, and
 * one indexes the error files. Each pipeline is started and stopped by its own queue of tasks.
 */
@NullMarked
package dev.weir.server.supervisor;

import org.jspecify.annotations.NullMarked;
