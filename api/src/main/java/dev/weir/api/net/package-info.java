/** The {@code tls} settings of clients and servers. Any thread may use these classes. */
@NullMarked
package dev.weir.api.net;

import org.jspecify.annotations.NullMarked;
