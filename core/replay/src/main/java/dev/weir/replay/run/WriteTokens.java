package dev.weir.replay.run;

import dev.weir.api.sink.Block;
import dev.weir.engine.errors.ErrorIds;
import dev.weir.json.Json;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Derives the deduplication token of each write from the batch's stored token and the write's rows.
 * A write that is repeated after a crash thus gets the same token. A write with other rows never
 * does, because the sink would acknowledge it and drop it. Thread-safe.
 */
final class WriteTokens {
  private final Map<String, String> byEngineToken = new HashMap<>();
  private final Map<String, Integer> uses = new HashMap<>();
  private @Nullable String batch;

  /** Starts the batch with this token. After null, writes keep the engine's tokens. */
  synchronized void begin(@Nullable String batchToken) {
    batch = batchToken;
    byEngineToken.clear();
    uses.clear();
  }

  /** {@code engineToken} is the same for each attempt at one write, and for no other. */
  synchronized String of(String sink, Block block, String engineToken) {
    String batchToken = batch;
    return batchToken == null
        ? engineToken
        : byEngineToken.computeIfAbsent(engineToken, _ -> derive(batchToken, sink, block));
  }

  private String derive(String batchToken, String sink, Block block) {
    String token = ErrorIds.digest(batchToken, sink);
    for (int row = 0; row < block.rowCount(); row++) {
      token = ErrorIds.digest(token, Json.text(block.row(row)));
    }
    // Two distinct writes may have equal rows, so they are numbered.
    return "replay-" + token + "-" + uses.merge(token, 1, Integer::sum);
  }
}
