package dev.weir.engine.worker;

import dev.weir.api.format.FormatReader;
import dev.weir.api.source.SourceConnection;
import dev.weir.engine.chain.OperatorClasses;
import dev.weir.engine.checkpoint.LimitWatches;
import dev.weir.engine.delivery.SinkDelivery;
import dev.weir.engine.plan.Plan;
import dev.weir.engine.run.RunContext;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * What the workers of one run share.
 *
 * @param formats gives a reader that the caller owns; blocks
 * @param deliveries by the names of the routes, and of {@link Plan#ERRORS_STAGE}
 */
public record WorkerSetup(
    RunContext run,
    SourceConnection source,
    Supplier<FormatReader<?>> formats,
    Function<String, SinkDelivery> deliveries,
    OperatorClasses classes,
    LimitWatches limits) {}
