/**
 * What everything that talks over a network shares: TLS settings, and the codes of HTTP's failures.
 * Any thread may use these classes.
 */
@NullMarked
package dev.weir.api.net;

import org.jspecify.annotations.NullMarked;
