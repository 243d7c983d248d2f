/**
 * What sources that answer requests share. A server's threads put each call through a {@link
 * dev.weir.toolkit.request.RequestQueue}, whose readers hand it to the workers as one batch.
 */
@NullMarked
package dev.weir.toolkit.request;

import org.jspecify.annotations.NullMarked;
