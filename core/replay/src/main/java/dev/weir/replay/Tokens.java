package dev.weir.replay;

import dev.weir.api.sink.Block;
import dev.weir.engine.errors.ErrorIds;
import dev.weir.json.Json;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Gives the writes of a replayed batch tokens that follow from the batch's stored token and from
 * their rows. A write that is repeated after a crash thus has its token again, and one with other
 * rows never has: a sink would acknowledge and drop it. Thread-safe.
 */
final class Tokens {
  private final Map<String, String> byEngineToken = new HashMap<>();
  private final Map<String, Integer> uses = new HashMap<>();
  private @Nullable String batch;

  /** The writes from now on are of the batch with this token or, if it is null, of none. */
  synchronized void begin(@Nullable String batchToken) {
    batch = batchToken;
    byEngineToken.clear();
    uses.clear();
  }

  /**
   * @param engineToken the same for each attempt at a write, and for no other
   */
  synchronized String of(String place, Block block, String engineToken) {
    String batchToken = batch;
    return batchToken == null
        ? engineToken
        : byEngineToken.computeIfAbsent(engineToken, _ -> derive(batchToken, place, block));
  }

  private String derive(String batchToken, String place, Block block) {
    String token = ErrorIds.digest(batchToken, place);
    for (int row = 0; row < block.rowCount(); row++) {
      token = ErrorIds.digest(token, Json.text(block.row(row)));
    }
    // Two writes may honestly have the same rows.
    return "replay-" + token + "-" + uses.merge(token, 1, Integer::sum);
  }
}
