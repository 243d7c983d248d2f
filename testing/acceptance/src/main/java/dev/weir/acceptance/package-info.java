/**
 * Whole pipelines against real servers and real faults, and the rules that the modules keep to. A
 * pipeline runs in the test's JVM, or in a child JVM where a signal or the heap's size matters. The
 * main classes are those that the tests share with the campaign; the caller's thread runs them.
 */
@NullMarked
package dev.weir.acceptance;

import org.jspecify.annotations.NullMarked;
