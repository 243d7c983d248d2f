/**
 * Support for sources that answer requests. A server's threads put each call into a {@link
 * dev.weir.toolkit.request.RequestQueue}, whose readers hand it to the workers as one batch.
 */
@NullMarked
package dev.weir.toolkit.request;

import org.jspecify.annotations.NullMarked;
