/**
 * Reads the keys, defaults and values of settings records. Pipeline files and the annotation
 * processor share this code, so that a default means the same to both. Connectors do not call it.
 */
@NullMarked
package dev.weir.api.config.model;

import org.jspecify.annotations.NullMarked;
