/**
 * Pipeline to pipeline: the {@code weir} sink and source, and the wire format of {@code
 * weir/v1/weir.proto}. Workers encode and decode records, and the sink's calls block an I/O thread.
 * The source takes calls on gRPC's event loops and answers on a worker, and blocks neither.
 */
@NullMarked
package dev.weir.grpc;

import org.jspecify.annotations.NullMarked;
