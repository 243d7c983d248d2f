/**
 * The error catalog: every failure is a {@link dev.weir.api.error.WeirException} with a stable
 * code.
 */
@NullMarked
package dev.weir.api.error;

import org.jspecify.annotations.NullMarked;
