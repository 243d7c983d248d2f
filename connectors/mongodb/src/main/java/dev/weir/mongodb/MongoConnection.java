package dev.weir.mongodb;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import com.mongodb.ConnectionString;
import com.mongodb.MongoClientSettings;
import com.mongodb.MongoCredential;
import com.mongodb.MongoException;
import com.mongodb.MongoTimeoutException;
import com.mongodb.ReadPreference;
import com.mongodb.WriteConcern;
import com.mongodb.client.MongoClient;
import com.mongodb.client.MongoClients;
import com.mongodb.client.MongoDatabase;
import com.mongodb.connection.ClusterDescription;
import com.mongodb.connection.ServerDescription;
import dev.weir.api.Secret;
import dev.weir.api.Settings;
import dev.weir.api.error.ErrorField;
import dev.weir.api.error.Errors;
import dev.weir.api.error.WeirException;
import dev.weir.api.net.ClientTls;
import dev.weir.toolkit.net.NetworkFailure;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeoutException;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Runs requests on a MongoDB client, each with a timeout. A failure closes the client, so the next
 * request rereads secrets and certificates, and looks for the primary again.
 */
final class MongoConnection implements AutoCloseable {
  private static final long CLOSE_WAIT_MILLIS = 1_000;

  private final MongoSettings settings;

  // Volatile, because another thread may close the sink during a write.
  private volatile @Nullable MongoClient client;

  MongoConnection(MongoSettings settings) {
    this.settings = settings;
  }

  <T> T withDatabase(Function<MongoDatabase, T> request) {
    return withClient(connected -> request.apply(connected.getDatabase(settings.database())));
  }

  @Override
  public void close() {
    MongoClient open = client;
    client = null;
    if (open == null) {
      return;
    }
    // The driver ends its sessions with a request that has no timeout.
    Thread closing = Thread.ofVirtual().name("weir-mongodb-close").start(open::close);
    try {
      closing.join(CLOSE_WAIT_MILLIS);
    } catch (InterruptedException _) {
      Thread.currentThread().interrupt();
    }
  }

  <T> T withClient(Function<MongoClient, T> request) {
    try {
      MongoClient connected = connected();
      return withinTimeout(() -> request.apply(connected));
    } catch (RuntimeException e) {
      RuntimeException failure = e instanceof MongoException raw ? MongoErrors.ofRequest(raw) : e;
      MongoClient failed = client;
      if (failure instanceof WeirException coded && failed != null) {
        addServerDetails(coded, failed.getClusterDescription(), e instanceof MongoTimeoutException);
      }
      close();
      throw failure;
    }
  }

  /** The driver has no timeout for sending, but interrupting a virtual thread closes its socket. */
  private <T> T withinTimeout(Supplier<T> request) {
    FutureTask<T> task = new FutureTask<>(request::get);
    Thread.ofVirtual().name("weir-mongodb").start(task);
    try {
      return task.get(settings.requestTimeout().toMillis(), MILLISECONDS);
    } catch (ExecutionException e) {
      throw e.getCause() instanceof RuntimeException cause
          ? cause
          : Errors.INTERNAL_FAILURE.causedBy(e);
    } catch (TimeoutException e) {
      throw Errors.RESPONSE_TIMEOUT.causedBy(e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw Errors.RESPONSE_TIMEOUT.causedBy(e);
    } finally {
      task.cancel(true);
    }
  }

  private void addServerDetails(
      WeirException failure, ClusterDescription cluster, boolean foundNoPrimary) {
    List<ServerDescription> servers = cluster.getServerDescriptions();
    failure
        .with(ErrorField.RESOURCE, settings.database())
        .with(ErrorField.SERVER, servers.isEmpty() ? null : servers.getFirst().getAddress());
    if (foundNoPrimary) {
      boolean inHandshake =
          servers.stream()
              .map(ServerDescription::getException)
              .anyMatch(
                  cause -> NetworkFailure.find(cause).filter(NetworkFailure::isTls).isPresent());
      failure.with(
          ErrorField.REASON,
          inHandshake
              ? "the TLS handshake failed: check tls.ca_file and the server's name"
              : "no server that takes writes has answered");
    }
  }

  private MongoClient connected() {
    MongoClient open = client;
    if (open == null) {
      open = MongoClients.create(clientSettings());
      client = open;
    }
    return open;
  }

  private MongoClientSettings clientSettings() {
    ConnectionString url = parseUrl();
    WriteConcern writeConcern =
        Objects.requireNonNullElse(url.getWriteConcern(), WriteConcern.MAJORITY);
    Settings.require(writeConcern.isAcknowledged(), "url", "w=0 would lose records in silence");
    long connectMillis = Math.min(settings.connectTimeout().toMillis(), Integer.MAX_VALUE);
    MongoClientSettings.Builder builder =
        MongoClientSettings.builder()
            .applicationName("weir")
            .applyToClusterSettings(all -> all.serverSelectionTimeout(connectMillis, MILLISECONDS))
            .applyToSocketSettings(socket -> socket.connectTimeout(connectMillis, MILLISECONDS))
            .applyConnectionString(url)
            .writeConcern(writeConcern.withJournal(true))
            .readPreference(ReadPreference.primary())
            .retryReads(false)
            .retryWrites(false);
    String user = settings.user();
    Secret password = settings.password();
    if (user != null && password != null) {
      builder.credential(
          MongoCredential.createCredential(
              user, settings.authDatabase(), password.reveal().toCharArray()));
    }
    ClientTls tls = settings.tls();
    if (tls != null) {
      builder.applyToSslSettings(ssl -> ssl.enabled(true).context(tls.sslContext()));
    }
    return builder.build();
  }

  private ConnectionString parseUrl() {
    try {
      return new ConnectionString(settings.url().reveal());
    } catch (IllegalArgumentException _) {
      // The driver's message may quote the password.
      throw Errors.CONFIGURATION_INVALID
          .because("is not a connection string; any @ : / or % in a password must be %-encoded")
          .with(ErrorField.SETTING, "url");
    }
  }
}
