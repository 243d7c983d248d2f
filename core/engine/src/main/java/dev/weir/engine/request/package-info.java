/**
 * The input mode of a pipeline that runs as a service. Each polled batch is one request, whose
 * caller waits for the outcome. Nothing that a caller sends may stop the pipeline. The workers call
 * these classes.
 */
@NullMarked
package dev.weir.engine.request;

import org.jspecify.annotations.NullMarked;
