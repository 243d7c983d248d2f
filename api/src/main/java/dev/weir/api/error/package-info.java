/**
 * The error catalog: every failure is a {@link dev.weir.api.error.WeirException} with a stable
 * code, and each module lists its codes in an {@link dev.weir.api.error.ErrorCatalog}.
 */
@NullMarked
package dev.weir.api.error;

import org.jspecify.annotations.NullMarked;
