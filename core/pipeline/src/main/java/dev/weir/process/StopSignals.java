package dev.weir.process;

import dev.weir.api.error.Errors;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandleProxies;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * Catches SIGTERM and SIGINT for as long as any instance is open. With a shutdown hook, the JVM
 * would exit with 143 instead of the run's exit code.
 */
public final class StopSignals implements AutoCloseable {
  private static final List<String> SIGNALS = List.of("TERM", "INT");
  private static final Set<StopSignals> OPEN = new HashSet<>();
  private static final Map<String, Object> REPLACED = new HashMap<>();

  private final CompletableFuture<@Nullable Void> caught = new CompletableFuture<>();

  private StopSignals() {}

  public static synchronized StopSignals catchSignals() {
    if (OPEN.isEmpty()) {
      for (String signal : SIGNALS) {
        Object previous = install(signal, handler(() -> onSignal(signal)));
        if (previous != null) {
          REPLACED.put(signal, previous);
        }
      }
    }
    StopSignals signals = new StopSignals();
    OPEN.add(signals);
    return signals;
  }

  /** Runs {@code stop} at the signal, or at once if that has already come. */
  public void whenCaught(Runnable stop) {
    var _ = caught.thenRun(stop);
  }

  @Override
  public void close() {
    synchronized (StopSignals.class) {
      if (OPEN.remove(this) && OPEN.isEmpty()) {
        SIGNALS.forEach(StopSignals::restore);
      }
    }
  }

  private static synchronized void onSignal(String signal) {
    OPEN.forEach(signals -> signals.caught.complete(null));
    // With the default handler, a second Ctrl-C ends the JVM without waiting for the drain.
    if (signal.equals("INT")) {
      restore(signal);
    }
  }

  private static void restore(String signal) {
    Object previous = REPLACED.remove(signal);
    if (previous != null) {
      install(signal, previous);
    }
  }

  // sun.misc.Signal is used by reflection, because javac's warning about it cannot be suppressed.

  private static Object handler(Runnable action) {
    try {
      MethodHandle run =
          MethodHandles.publicLookup()
              .findVirtual(Runnable.class, "run", MethodType.methodType(void.class))
              .bindTo(action);
      return MethodHandleProxies.asInterfaceInstance(
          Class.forName("sun.misc.SignalHandler"),
          MethodHandles.dropArguments(run, 0, Object.class));
    } catch (ReflectiveOperationException e) {
      throw Errors.INTERNAL_FAILURE.causedBy(e);
    }
  }

  /** Returns the previous handler, or null if the JVM was told to leave the signal alone. */
  private static @Nullable Object install(String name, Object handler) {
    try {
      Class<?> signal = Class.forName("sun.misc.Signal");
      return signal
          .getMethod("handle", signal, Class.forName("sun.misc.SignalHandler"))
          .invoke(null, signal.getConstructor(String.class).newInstance(name), handler);
    } catch (ReflectiveOperationException e) {
      if (e.getCause() instanceof IllegalArgumentException) {
        return null;
      }
      throw Errors.INTERNAL_FAILURE.causedBy(e);
    }
  }
}
