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
 * Keeps a write that has timed out from undoing later ones. No new write starts while {@code
 * $currentOp} still lists the old one. If the server cannot answer that, each write gets a
 * server-side time limit, and the next write waits until it has passed. Not thread-safe.
 */
final class WriteFence {
  /** Allows for network delay, and for the server to notice that the limit has passed. */
  static final Duration MARGIN = Duration.ofSeconds(2);

  private final MongoConnection connection;
  private final Duration timeLimit;
  private final String writeComment = "weir-" + UUID.randomUUID();

  /** The answer of the last {@code $currentOp} query, or null before the first write. */
  private @Nullable WriteStatus status;

  private boolean lastWriteFailed;
  private long lastWriteEndsByNanos;

  private enum WriteStatus {
    RUNNING,
    NOT_RUNNING,
    UNKNOWN
  }

  WriteFence(MongoConnection connection, Duration requestTimeout) {
    this.connection = connection;
    this.timeLimit = requestTimeout.plus(MARGIN);
  }

  /** The comment that every write must carry, by which {@code $currentOp} finds it. */
  String writeComment() {
    return writeComment;
  }

  <T> T write(Function<MongoDatabase, T> request) {
    if (status == null || lastWriteFailed) {
      status = connection.withClient(this::queryStatus);
      requireLastWriteEnded();
    }
    boolean isLimited = status == WriteStatus.UNKNOWN;
    lastWriteFailed = true;
    lastWriteEndsByNanos = System.nanoTime() + timeLimit.plus(MARGIN).toNanos();
    T result =
        connection.withDatabase(
            database ->
                request.apply(
                    isLimited
                        ? database.withTimeout(timeLimit.toMillis(), MILLISECONDS)
                        : database));
    lastWriteFailed = false;
    return result;
  }

  private void requireLastWriteEnded() {
    if (status == WriteStatus.RUNNING) {
      throw MongoErrors.WRITE_STILL_RUNNING.because("the next write waits for it");
    }
    Duration left = Duration.ofNanos(lastWriteEndsByNanos - System.nanoTime());
    if (status == WriteStatus.UNKNOWN && lastWriteFailed && left.isPositive()) {
      throw MongoErrors.WRITE_STILL_RUNNING
          .because(
              "the server cannot say whether it has ended, so the next write waits out its time limit")
          .retryAfter(left);
    }
  }

  /** Behind a router the status is unknown, because it does not list its shards' operations. */
  private WriteStatus queryStatus(MongoClient client) {
    List<Document> query =
        List.of(
            new Document("$currentOp", new Document("localOps", true)),
            new Document("$match", new Document("command.comment", writeComment)));
    try {
      if (client.getDatabase("admin").aggregate(query).first() != null) {
        return WriteStatus.RUNNING;
      }
    } catch (MongoCommandException e) {
      WeirException failure = MongoErrors.ofRequest(e);
      if (failure.descriptor().hint().isRetryable()) {
        throw failure;
      }
      return WriteStatus.UNKNOWN;
    }
    boolean isRouted =
        client.getClusterDescription().getServerDescriptions().stream()
            .anyMatch(
                server -> server.isShardRouter() || server.getType() == ServerType.LOAD_BALANCER);
    return isRouted ? WriteStatus.UNKNOWN : WriteStatus.NOT_RUNNING;
  }
}
