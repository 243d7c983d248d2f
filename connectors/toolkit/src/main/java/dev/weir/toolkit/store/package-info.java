/**
 * What a sink implements so that the error records in it can be listed, purged and replayed. The
 * threads of those who list and replay call it, and it may block.
 */
@NullMarked
package dev.weir.toolkit.store;

import org.jspecify.annotations.NullMarked;
