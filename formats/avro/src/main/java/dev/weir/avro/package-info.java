/**
 * Reads and writes Avro's binary encoding: in containers, with a schema registry, or with a fixed
 * schema. Start at {@link dev.weir.avro.Avro}.
 *
 * <p>A {@code Resolver} turns a writer's schema into a tree whose leaves read from an {@code
 * AvroCursor}. Each worker owns its reader, cursor, trees and string caches. Only the {@code
 * Registry} also runs elsewhere: on one short-lived thread per reader, so that a fetch never blocks
 * a worker.
 */
@NullMarked
package dev.weir.avro;

import org.jspecify.annotations.NullMarked;
