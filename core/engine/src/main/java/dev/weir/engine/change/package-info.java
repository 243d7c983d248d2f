/**
 * Carries a change stream, such as a database's log, to the sinks. A row of an insert or an update
 * goes through the chain like any record; this package adds what marks it as a change, and sends
 * the deletes and truncates that have no row. Each worker has its own instances.
 */
@NullMarked
package dev.weir.engine.change;

import org.jspecify.annotations.NullMarked;
