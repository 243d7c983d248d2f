package dev.weir.mongodb;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import com.mongodb.MongoCommandException;
import com.mongodb.client.MongoClient;
import com.mongodb.client.MongoDatabase;
import com.mongodb.connection.ServerType;
import dev.weir.api.error.WeirException;
import java.time.Duration;
import java.util.List;
import java.util.UUID;
import java.util.function.Function;
import org.bson.Document;
import org.jspecify.annotations.Nullable;

/**
 * A write that was given up may still be running, and would undo later ones. So no other starts
 * until the server no longer lists it. Where the server cannot say, each write has a time limit
 * that the server enforces, and the next one waits that out. For one thread at a time.
 */
final class WriteFence {
  /** For a request to travel, and for a server to notice that its time is up. */
  static final Duration MARGIN = Duration.ofSeconds(2);

  private final Link link;
  private final Duration timeLimit;
  private final String mark = "weir-" + UUID.randomUUID();

  /** What the server said when it was last asked, or null before the first write. */
  private @Nullable Listing listing;

  private boolean lastWriteFailed;
  private long lastWriteEndsByNanos;

  private enum Listing {
    RUNNING,
    NOT_RUNNING,
    UNAVAILABLE
  }

  WriteFence(Link link, Duration requestTimeout) {
    this.link = link;
    this.timeLimit = requestTimeout.plus(MARGIN);
  }

  /** The comment that every write must carry, by which the server can be asked about it. */
  String mark() {
    return mark;
  }

  <T> T write(Function<MongoDatabase, T> request) {
    if (listing == null || lastWriteFailed) {
      listing = link.ask(this::listWrites);
      requireLastWriteEnded();
    }
    boolean isLimited = listing == Listing.UNAVAILABLE;
    lastWriteFailed = true;
    lastWriteEndsByNanos = System.nanoTime() + timeLimit.plus(MARGIN).toNanos();
    T result =
        link.inDatabase(
            database ->
                request.apply(
                    isLimited
                        ? database.withTimeout(timeLimit.toMillis(), MILLISECONDS)
                        : database));
    lastWriteFailed = false;
    return result;
  }

  private void requireLastWriteEnded() {
    if (listing == Listing.RUNNING) {
      throw MongoErrors.WRITE_STILL_RUNNING.because("the next write waits for it");
    }
    Duration left = Duration.ofNanos(lastWriteEndsByNanos - System.nanoTime());
    if (listing == Listing.UNAVAILABLE && lastWriteFailed && left.isPositive()) {
      throw MongoErrors.WRITE_STILL_RUNNING
          .because(
              "the server cannot say whether it has ended, so the next write waits out its time limit")
          .retryAfter(left);
    }
  }

  /** A router lists only the writes that came through itself, and not what its shards still do. */
  private Listing listWrites(MongoClient client) {
    List<Document> query =
        List.of(
            new Document("$currentOp", new Document("localOps", true)),
            new Document("$match", new Document("command.comment", mark)));
    try {
      if (client.getDatabase("admin").aggregate(query).first() != null) {
        return Listing.RUNNING;
      }
    } catch (MongoCommandException e) {
      WeirException failure = MongoErrors.ofRequest(e);
      if (failure.descriptor().hint().isRetryable()) {
        throw failure;
      }
      return Listing.UNAVAILABLE;
    }
    boolean isRouted =
        client.getClusterDescription().getServerDescriptions().stream()
            .anyMatch(
                server -> server.isShardRouter() || server.getType() == ServerType.LOAD_BALANCER);
    return isRouted ? Listing.UNAVAILABLE : Listing.NOT_RUNNING;
  }
}
