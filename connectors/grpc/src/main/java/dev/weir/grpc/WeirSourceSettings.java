package dev.weir.grpc;

import static dev.weir.api.Settings.require;

import dev.weir.api.Secret;
import dev.weir.api.config.Default;
import dev.weir.api.config.Setting;
import dev.weir.api.net.ServerTls;
import dev.weir.toolkit.net.ListenAddress;
import org.jspecify.annotations.Nullable;

/** Where a {@link WeirSource} listens, whom it lets in, and how much it takes. */
public record WeirSourceSettings(
    @Setting("Where to listen, as `host:port`. `0.0.0.0` is every address.") String listen,
    @Setting("What senders must know, in printable ASCII.") Secret secret,
    @Setting("Serves TLS with this certificate. Without it, nothing is encrypted.")
        @Nullable ServerTls tls,
    @Setting("The largest batch, as it is on the wire.") @Default("16MiB") long maxMessageSize,
    @Setting("How many calls may be under way at once.") @Default("1024") int maxRequests) {
  public WeirSourceSettings {
    var _ = ListenAddress.parse(listen, "listen");
    require(
        maxMessageSize >= 1 << 10 && maxMessageSize <= 1 << 30,
        "max_message_size",
        "must be between 1 KiB and 1 GiB");
    require(maxRequests > 0, "max_requests", "must be at least 1");
  }

  public static Builder builder() {
    return new Builder();
  }

  /** Needs an address and a secret. */
  public static final class Builder extends WeirSourceSettingsBuilder {
    private Builder() {}
  }
}
