/**
 * The MongoDB sink. The engine's I/O threads call {@link dev.weir.mongodb.MongoWriter}, one at a
 * time. Each request runs on a virtual thread, so that a timeout can cancel it.
 */
@NullMarked
package dev.weir.mongodb;

import org.jspecify.annotations.NullMarked;
