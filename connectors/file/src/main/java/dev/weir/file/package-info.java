/**
 * Files and the standard streams, as sources and as sinks.
 *
 * <p>The file source has a reading thread, {@code FileScanner}. In each scan it lists the files
 * that match, has {@code FileLocator} pair them with the {@code TrackedFile}s that it knows, and
 * reads what is new in each through an {@code InputFile}. A worker takes the batches from {@code
 * FilesReader}, which saves the {@code Checkpoint} and moves delivered files.
 *
 * <p>The sinks encode rows on the workers, and write on an I/O thread.
 */
@NullMarked
package dev.weir.file;

import org.jspecify.annotations.NullMarked;
