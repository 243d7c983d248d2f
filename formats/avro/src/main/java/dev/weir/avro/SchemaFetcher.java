package dev.weir.avro;

import dev.weir.api.error.ErrorField;
import dev.weir.api.error.Errors;
import dev.weir.api.error.WeirException;
import dev.weir.toolkit.cache.LruCache;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** Fetches schemas by id for one worker, which never waits for them. Nothing here retries. */
final class SchemaFetcher implements AutoCloseable {
  /** How long an id counts as unknown. It is short, since the id may be registered at any time. */
  static final Duration UNKNOWN_ID_TTL = Duration.ofSeconds(10);

  /** A worker waits for one schema at a time. The others are for lanes that were revoked. */
  private static final int MAX_FETCHES = 4;

  private static final int MAX_UNKNOWN_IDS = 4_096;

  private final Registry registry;
  private final LongSupplier nanoClock;
  private final LruCache<Registry.Query, Future<Optional<Registry.Entry>>> started =
      new LruCache<>(MAX_FETCHES);
  private final LruCache<Registry.Query, Long> unknownSinceNanos = new LruCache<>(MAX_UNKNOWN_IDS);
  private final ExecutorService fetcher =
      new ThreadPoolExecutor(
          0,
          1,
          5,
          TimeUnit.SECONDS,
          new LinkedBlockingQueue<>(),
          Thread.ofPlatform().name("weir-avro-registry").daemon().factory());

  SchemaFetcher(Registry registry, LongSupplier nanoClock) {
    this.registry = registry;
    this.nanoClock = nanoClock;
  }

  /**
   * The schema, or null while it is being fetched. Each result or failure is returned once, and the
   * next call fetches again.
   */
  Registry.@Nullable Entry poll(Registry.Query query) {
    Long sinceNanos = unknownSinceNanos.get(query);
    if (sinceNanos != null && nanoClock.getAsLong() - sinceNanos < UNKNOWN_ID_TTL.toNanos()) {
      throw unknown(query);
    }
    Future<Optional<Registry.Entry>> fetch = started.get(query);
    if (fetch == null) {
      started.put(query, fetcher.submit(() -> registry.find(query)));
      return null;
    }
    return fetch.isDone() ? collect(query, fetch) : null;
  }

  private Registry.Entry collect(Registry.Query query, Future<Optional<Registry.Entry>> fetch) {
    started.remove(query);
    if (fetch.state() == Future.State.FAILED) {
      throw Errors.INTERNAL_FAILURE.wrap(fetch.exceptionNow());
    }
    Optional<Registry.Entry> entry = fetch.resultNow();
    if (entry.isEmpty()) {
      unknownSinceNanos.put(query, nanoClock.getAsLong());
      throw unknown(query);
    }
    return entry.get();
  }

  /** An unknown id may be any four bytes of the payload, so the error treats it as private data. */
  private static WeirException unknown(Registry.Query query) {
    return AvroCursor.malformed("the registry has no schema with the payload's id")
        .with(ErrorField.VALUE, query.id());
  }

  @Override
  public void close() {
    fetcher.shutdownNow();
  }
}
