/**
 * Files and the standard streams, as sources and as sinks. {@link dev.weir.file.FileSource} finds,
 * decompresses and frames on a reading thread, and commits and moves on a worker. The sinks encode
 * rows on the workers, and write on an I/O thread.
 */
@NullMarked
package dev.weir.file;

import org.jspecify.annotations.NullMarked;
