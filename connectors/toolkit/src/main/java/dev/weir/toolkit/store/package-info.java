/**
 * What a sink implements so that the error records in it can be listed, purged and replayed. It is
 * called on the thread of the command or request that does so, and may block.
 */
@NullMarked
package dev.weir.toolkit.store;

import org.jspecify.annotations.NullMarked;
