package dev.weir.testservers;

import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The one server of its kind that a JVM's tests share, started on first use. */
final class SharedServer<S extends Server> {
  private final Supplier<S> starter;
  private @Nullable S server;

  SharedServer(Supplier<S> starter) {
    this.starter = starter;
  }

  synchronized S get() {
    if (server == null) {
      server = starter.get();
      server.markShared();
    }
    return server;
  }
}
