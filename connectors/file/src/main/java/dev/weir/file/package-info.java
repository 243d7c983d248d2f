/**
 * Files as a source and as a sink. {@link dev.weir.file.FileSource} reads and commits on a worker
 * thread. {@link dev.weir.file.FileSink} encodes rows on the workers, and writes on an I/O thread.
 */
@NullMarked
package dev.weir.file;

import org.jspecify.annotations.NullMarked;
