/** What every kind of connector shares: its context, secrets, metrics and durable files. */
@NullMarked
package dev.weir.api;

import org.jspecify.annotations.NullMarked;
