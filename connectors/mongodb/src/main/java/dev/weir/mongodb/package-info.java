/**
 * The MongoDB sink. The engine's I/O threads call {@link dev.weir.mongodb.MongoWriter}, one at a
 * time; each request to the server runs on a virtual thread, so that it can be given up.
 */
@NullMarked
package dev.weir.mongodb;

import org.jspecify.annotations.NullMarked;
