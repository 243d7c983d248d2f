/** Parts that several sources share. */
@NullMarked
package dev.weir.toolkit.source;

import org.jspecify.annotations.NullMarked;
