package dev.weir.http;

import dev.weir.api.source.Source;
import dev.weir.testkit.RequestSourceContract;
import dev.weir.testkit.TestContext;
import dev.weir.toolkit.framing.LineFraming;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;

final class HttpSourceContractTest extends RequestSourceContract {
  private final Client client = new Client();

  @Override
  protected Source sourceOf(int maxRequests) {
    return new HttpSource(client.settings().maxRequests(maxRequests).build());
  }

  @Override
  protected CompletableFuture<String> send(List<String> payloads) {
    return client
        .postLater(String.join("\n", payloads))
        .thenApply(reply -> reply.status() == 200 ? DELIVERED : (String) reply.json().get("code"));
  }

  @Override
  protected TestContext context(Path stateDirectory) {
    return super.context(stateDirectory).withFraming(new LineFraming(1 << 20, true));
  }
}
