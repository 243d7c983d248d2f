/** The status, counts and error records that a run reports. */
@NullMarked
package dev.weir.api.report;

import org.jspecify.annotations.NullMarked;
