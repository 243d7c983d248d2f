/**
 * Tests of whole pipelines against real servers and faults, and of the dependencies between
 * modules. A pipeline runs in the test's JVM, or in a child JVM where a signal or the heap's size
 * matters. The main classes are those that the tests share with the campaign.
 */
@NullMarked
package dev.weir.acceptance;

import org.jspecify.annotations.NullMarked;
