package dev.weir.acceptance;

import dev.weir.testservers.PostgresServer;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.locks.LockSupport;

/** Inserts, updates and deletes accounts and changes their keys, steadily, and through outages. */
final class RandomWrites implements AutoCloseable {
  private static final List<String> STATEMENTS =
      List.of(
          "INSERT INTO accounts VALUES ($1, $2, 'new') ON CONFLICT DO NOTHING",
          "UPDATE accounts SET balance = balance + $2 WHERE id BETWEEN $1 AND $1 + 3",
          "UPDATE accounts SET notes = repeat(md5('$2'), 100) WHERE id = $1",
          "UPDATE accounts SET id = $2 WHERE id = $1 AND NOT EXISTS (SELECT FROM accounts WHERE id = $2)",
          "DELETE FROM accounts WHERE id = $1");

  private final SplittableRandom random = new SplittableRandom(1);
  private final PostgresServer server;
  private final int keys;
  private final Thread thread;
  private volatile boolean closed;
  private volatile long written;

  RandomWrites(PostgresServer server, int keys) {
    this.server = server;
    this.keys = keys;
    this.thread = Thread.ofPlatform().daemon().unstarted(this::run);
    thread.start();
  }

  /** Waits until the server has taken some more statements. */
  void awaitMore() {
    long before = written;
    Waits.await("more writes").until(() -> written > before + 10);
  }

  @Override
  public void close() throws InterruptedException {
    closed = true;
    thread.join();
  }

  private void run() {
    long count = 0;
    while (!closed) {
      try (Connection connection = server.connect();
          Statement statement = connection.createStatement()) {
        while (!closed) {
          statement.execute(
              STATEMENTS
                  .get(random.nextInt(STATEMENTS.size()))
                  .replace("$1", Integer.toString(random.nextInt(keys)))
                  .replace("$2", Integer.toString(random.nextInt(keys))));
          written = ++count;
          LockSupport.parkNanos(Duration.ofMillis(40).toNanos());
        }
      } catch (SQLException _) {
        LockSupport.parkNanos(Duration.ofMillis(100).toNanos());
      }
    }
  }
}
