/**
 * The server of {@code weir serve} and {@code weir run --listen}: it puts the REST API, the probes
 * and the static files on one port. Each request has a virtual thread.
 */
@NullMarked
package dev.weir.server;

import org.jspecify.annotations.NullMarked;
