package dev.weir.http;

import static dev.weir.api.Settings.require;

import dev.weir.api.Secret;
import dev.weir.api.Settings;
import dev.weir.api.config.Default;
import dev.weir.api.config.Setting;
import dev.weir.api.error.ErrorField;
import dev.weir.api.error.Errors;
import dev.weir.api.net.ServerTls;
import dev.weir.toolkit.net.ListenAddress;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Where an {@link HttpSource} listens, whom it lets in, and how much it takes. */
public record HttpSourceSettings(
    @Setting("Where to listen, as `host:port`. `0.0.0.0` is every address.") String listen,
    @Setting("The only path that is served, such as `/orders`. Without it, any path is.")
        @Nullable String path,
    @Setting("What callers must send as `Authorization: Bearer`.") @Nullable Secret token,
    @Setting("Set it to `false` to take requests without a token.") @Default("true")
        boolean requireToken,
    @Setting("Serves HTTPS with this certificate. Without it, the source serves plain HTTP.")
        @Nullable ServerTls tls,
    @Setting("The request headers that steps see in `meta.headers`, and that error records keep.")
        @Default("[]")
        List<String> headers,
    @Setting("A request's deadline, from its headers to its outcome.") @Default("30s")
        Duration timeout,
    @Setting("The largest body, both as it is sent and once it is decompressed.") @Default("8MiB")
        long maxBodySize,
    @Setting("The most records in one request.") @Default("100000") int maxRecords,
    @Setting("How many requests may be under way at once.") @Default("1024") int maxRequests) {

  private static final Set<String> CREDENTIALS =
      Set.of("authorization", "proxy-authorization", "cookie");

  public HttpSourceSettings {
    var _ = ListenAddress.parse(listen, "listen");
    require(path == null || path.startsWith("/"), "path", "must start with /");
    if (requireToken && token == null) {
      throw Errors.CONFIGURATION_MISSING
          .because("callers need a token")
          .with(ErrorField.SETTING, "token")
          .with(ErrorField.REMEDY, "Add token, or set require_token to false to let anyone in.");
    }
    require(requireToken || token == null, "require_token", "cannot be false if there is a token");
    headers = headers.stream().map(name -> name.toLowerCase(Locale.ROOT)).distinct().toList();
    require(
        headers.stream().noneMatch(CREDENTIALS::contains),
        "headers",
        "must not name credentials, which error records would keep");
    Settings.requirePositive(timeout, "timeout");
    require(
        maxBodySize > 0 && maxBodySize <= 1 << 30,
        "max_body_size",
        "must be between 1 byte and 1 GiB");
    require(maxRecords > 0, "max_records", "must be at least 1");
    require(
        maxRequests > 0 && maxRequests <= 1_000_000, "max_requests", "must be from 1 to 1,000,000");
  }

  public static Builder builder() {
    return new Builder();
  }

  /** Needs an address, and a token unless that is turned off. */
  public static final class Builder extends HttpSourceSettingsBuilder {
    private Builder() {}
  }
}
