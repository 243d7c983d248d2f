/**
 * The HTTP source and sink. The source serves each connection on a virtual thread, which reads a
 * request and then waits until a worker has processed it. The sink writes on the engine's I/O
 * threads.
 */
@NullMarked
package dev.weir.http;

import org.jspecify.annotations.NullMarked;
