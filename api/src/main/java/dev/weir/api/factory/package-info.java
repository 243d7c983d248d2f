/**
 * The factories through which pipeline files find connectors. The annotation processor implements
 * them, and {@code ServiceLoader} finds them.
 */
@NullMarked
package dev.weir.api.factory;

import org.jspecify.annotations.NullMarked;
