/** Calls and serves HTTP, and gives network failures their codes. Calls block. */
@NullMarked
package dev.weir.toolkit.net;

import org.jspecify.annotations.NullMarked;
