/** Durable files, with coded failures. Every call blocks. */
@NullMarked
package dev.weir.toolkit.disk;

import org.jspecify.annotations.NullMarked;
