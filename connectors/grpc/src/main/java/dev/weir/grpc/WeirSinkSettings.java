package dev.weir.grpc;

import static dev.weir.api.Settings.require;

import dev.weir.api.Secret;
import dev.weir.api.Settings;
import dev.weir.api.config.Default;
import dev.weir.api.config.Setting;
import dev.weir.api.net.ClientTls;
import dev.weir.api.sink.Batching;
import dev.weir.toolkit.net.ListenAddress;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Which pipelines a {@link WeirSink} sends to, and how. */
public record WeirSinkSettings(
    @Setting("The receivers, as `host:port`. They are replicas: each batch goes to one.")
        List<String> targets,
    @Setting("The secret of the receivers' source.") Secret secret,
    @Setting("Turns TLS on: which receivers to trust, and the sender's certificate.")
        @Nullable ClientTls tls,
    @Setting("Whether a record that fails in the receiver is also an error record here.")
        @Default("false")
        boolean rejectFailed,
    @Setting("How many calls may be under way. With 1, batches arrive in order.") @Default("1")
        int writesInFlight,
    @Setting("How long connecting may take.") @Default("10s") Duration connectTimeout,
    @Setting("How long a call may take, until the receiver has made its records durable.")
        @Default("60s")
        Duration requestTimeout,
    @Setting("When a batch is sent.") @Default("{max_rows: 5000, max_bytes: 4MiB, linger: 200ms}")
        Batching batch) {
  public WeirSinkSettings {
    targets = List.copyOf(targets);
    require(!targets.isEmpty(), "targets", "needs at least one");
    for (String target : targets) {
      require(ListenAddress.parse(target, "targets").port() > 0, "targets", "needs a port from 1");
    }
    require(Set.copyOf(targets).size() == targets.size(), "targets", "names a target twice");
    require(
        writesInFlight >= 1 && writesInFlight <= 64, "writes_in_flight", "must be from 1 to 64");
    Settings.requirePositive(requestTimeout, "request_timeout");
    Settings.requirePositive(connectTimeout, "connect_timeout");
  }

  public static Builder builder() {
    return new Builder();
  }

  /** Needs targets and a secret. */
  public static final class Builder extends WeirSinkSettingsBuilder {
    private Builder() {}
  }
}
