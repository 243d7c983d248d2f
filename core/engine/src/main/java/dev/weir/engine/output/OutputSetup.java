package dev.weir.engine.output;

import dev.weir.engine.chain.ChainRules;
import dev.weir.engine.delivery.SinkDelivery;
import dev.weir.engine.plan.Plan;
import dev.weir.engine.run.RunContext;
import dev.weir.engine.schedule.Mailbox;
import java.util.function.Function;

/**
 * What the outputs of one worker share.
 *
 * @param mailbox the worker's, to which acknowledgements are posted
 * @param deliveries gives the sink of a route, of {@link Plan#ERRORS_STAGE} or of {@link
 *     Plan#FALLBACK_STAGE}, by that name
 */
public record OutputSetup(
    RunContext run,
    int worker,
    Mailbox mailbox,
    ChainRules rules,
    Function<String, SinkDelivery> deliveries,
    Function<SinkDelivery, Dispatcher> dispatchers) {}
