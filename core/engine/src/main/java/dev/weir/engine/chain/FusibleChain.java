package dev.weir.engine.chain;

import dev.weir.api.chain.Chain;
import dev.weir.binding.fused.FusedStep;

/** The engine's own chain, to which the steps of pipeline files also give their fused form. */
public interface FusibleChain<T> extends Chain<T> {
  /** Gives the last stage's fused form, which includes its precondition. */
  Chain<T> fusedAs(FusedStep step);
}
