/**
 * What sources that answer requests share. A server's threads put each call through a {@link
 * dev.weir.api.request.RequestQueue}, whose readers hand it to the workers as one batch.
 */
@NullMarked
package dev.weir.api.request;

import org.jspecify.annotations.NullMarked;
