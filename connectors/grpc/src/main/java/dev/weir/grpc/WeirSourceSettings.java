package dev.weir.grpc;

import static dev.weir.api.Settings.require;
import static dev.weir.api.Settings.required;

import dev.weir.api.Secret;
import dev.weir.api.config.Setting;
import dev.weir.api.net.ServerTls;
import dev.weir.toolkit.net.ListenAddress;
import org.jspecify.annotations.Nullable;

/** Where a {@link WeirSource} listens, whom it lets in, and how much it takes. */
public record WeirSourceSettings(
    @Setting("Where to listen, as host:port.") String listen,
    @Setting("What senders must know.") Secret secret,
    @Setting("Serves TLS with this certificate.") @Nullable ServerTls tls,
    @Setting(value = "The most that a batch may take on the wire.", size = true)
        long maxMessageSize,
    @Setting("How many calls may be under way at once.") int maxRequests) {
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
  public static final class Builder {
    private @Nullable String listen;
    private @Nullable Secret secret;
    private @Nullable ServerTls tls;
    private long maxMessageSize = 16 << 20;
    private int maxRequests = 1_024;

    private Builder() {}

    public Builder listen(String value) {
      listen = value;
      return this;
    }

    public Builder secret(Secret value) {
      secret = value;
      return this;
    }

    public Builder tls(ServerTls value) {
      tls = value;
      return this;
    }

    public Builder maxMessageSize(long value) {
      maxMessageSize = value;
      return this;
    }

    public Builder maxRequests(int value) {
      maxRequests = value;
      return this;
    }

    public WeirSourceSettings build() {
      return new WeirSourceSettings(
          required(listen, "listen"), required(secret, "secret"), tls, maxMessageSize, maxRequests);
    }
  }
}
