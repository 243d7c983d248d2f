/**
 * The REST API, its token and its OpenAPI document, and the console's static files. Each request
 * has a virtual thread, and may block it.
 */
@NullMarked
package dev.weir.server.rest;

import org.jspecify.annotations.NullMarked;
