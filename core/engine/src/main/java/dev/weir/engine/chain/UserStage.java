package dev.weir.engine.chain;

import dev.weir.api.chain.Collector;

/** An operator that wraps a user's collector. The copies of a template have no class to cast to. */
interface UserStage {
  Collector<?> collector();
}
