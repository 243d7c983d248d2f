/**
 * Fuzz targets. {@link dev.weir.fuzz.Target} lists them; one that needs a connector's inner classes
 * is in that connector's package. Each input is run on the calling thread.
 */
package dev.weir.fuzz;
