/**
 * The HTTP source and sink. Jetty's threads read and frame each request without blocking, and the
 * worker that finishes it starts its reply. The sink writes on the engine's I/O threads.
 */
@NullMarked
package dev.weir.http;

import org.jspecify.annotations.NullMarked;
