/**
 * For testing pipelines and connectors: an in-memory source, a scripted sink, a driver for one
 * chain, and the contracts that every source and sink inherits.
 */
@NullMarked
package dev.weir.testkit;

import org.jspecify.annotations.NullMarked;
