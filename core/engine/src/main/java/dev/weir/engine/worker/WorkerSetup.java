package dev.weir.engine.worker;

import dev.weir.api.format.FormatReader;
import dev.weir.api.source.SourceConnection;
import dev.weir.engine.chain.OperatorClasses;
import dev.weir.engine.checkpoint.RunErrorCounts;
import dev.weir.engine.delivery.SinkDelivery;
import dev.weir.engine.output.Outputs;
import dev.weir.engine.run.RunContext;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * What the workers of one run share.
 *
 * @param formats opens a format reader, which the caller owns; blocks
 * @param deliveries by the name of a route, or of an error destination's stage
 * @param routings adds the sinks to a worker's outputs, and returns its routing
 */
public record WorkerSetup(
    RunContext run,
    InputMode mode,
    SourceConnection source,
    Supplier<FormatReader<?>> formats,
    Function<String, SinkDelivery> deliveries,
    Function<Outputs, Routing> routings,
    OperatorClasses classes,
    RunErrorCounts errorCounts) {}
