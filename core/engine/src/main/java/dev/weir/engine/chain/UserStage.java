package dev.weir.engine.chain;

import dev.weir.api.chain.Collector;

/** Gives access to a user's collector, since the hidden copy of its operator cannot be cast. */
interface UserStage {
  Collector<?> collector();
}
