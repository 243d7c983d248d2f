/** What every kind of connector shares: its context, secrets and metrics. */
@NullMarked
package dev.weir.api;

import org.jspecify.annotations.NullMarked;
