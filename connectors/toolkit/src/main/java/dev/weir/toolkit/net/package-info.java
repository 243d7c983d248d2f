/**
 * The HTTP client and server, and the classifier of network failures. The client blocks its caller,
 * and the server runs each handler on a virtual thread.
 */
@NullMarked
package dev.weir.toolkit.net;

import org.jspecify.annotations.NullMarked;
