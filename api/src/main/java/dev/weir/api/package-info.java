/** What every kind of connector shares: its context, secrets, metrics and checks of settings. */
@NullMarked
package dev.weir.api;

import org.jspecify.annotations.NullMarked;
