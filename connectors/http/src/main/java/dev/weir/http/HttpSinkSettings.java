package dev.weir.http;

import static dev.weir.api.Settings.require;

import dev.weir.api.Secret;
import dev.weir.api.Settings;
import dev.weir.api.config.Default;
import dev.weir.api.config.Setting;
import dev.weir.api.error.ErrorField;
import dev.weir.api.error.Errors;
import dev.weir.api.format.RowFormat;
import dev.weir.api.net.ClientTls;
import dev.weir.api.sink.Batching;
import dev.weir.toolkit.net.HttpCall;
import dev.weir.toolkit.net.ListenAddress;
import java.net.URI;
import java.net.URISyntaxException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Where an {@link HttpSink} posts, and how. The address is secret, as a webhook's often is. */
public record HttpSinkSettings(
    @Setting("The `http` or `https` address to post to. Only its host and port are ever shown.")
        Secret url,
    @Setting("Sent as `Authorization: Bearer`.") @Nullable Secret token,
    @Setting("The user, for basic authentication.") @Nullable String user,
    @Setting("The user's password.") @Nullable Secret password,
    @Setting("Further headers of every request. They can replace `Content-Type`.") @Default("{}")
        Map<String, Secret> headers,
    @Setting("Which servers to trust over HTTPS, and the client's certificate.") @Default("{}")
        ClientTls tls,
    @Setting("How a batch becomes a body. Without it, as JSON Lines.") @Nullable RowFormat format,
    @Setting("Whether bodies are compressed with gzip.") @Default("false") boolean gzip,
    @Setting("The statuses by which the server says that a row is bad, and it has stored none.")
        @Default("[400, 422]")
        List<Integer> rejectStatuses,
    @Setting("How many requests may be under way. With 1, batches arrive in order.") @Default("1")
        int writesInFlight,
    @Setting("How long connecting may take.") @Default("10s") Duration connectTimeout,
    @Setting("How long a whole request may take, with its reply.") @Default("60s")
        Duration requestTimeout,
    @Setting("When a batch is sent.") @Default("{max_rows: 1000, max_bytes: 4MiB, linger: 200ms}")
        Batching batch) {

  /** These say that the credentials, the address or the time is wrong, whatever the rows. */
  private static final List<Integer> NEVER_A_ROW = List.of(401, 403, 404, 405, 407, 408, 429);

  public HttpSinkSettings {
    boolean isSecure = parse(url).getScheme().equals("https");
    require(isSecure || tls.equals(ClientTls.DEFAULT), "tls", "needs an https url");
    require(token == null || user == null, "user", "cannot be set together with token");
    require(password == null || user != null, "password", "needs a user");
    require(user == null || !user.contains(":"), "user", "must not hold a colon");
    headers = Map.copyOf(headers);
    for (String name : headers.keySet()) {
      checkHeaderName(name, token != null || user != null);
    }
    rejectStatuses = List.copyOf(rejectStatuses);
    require(
        rejectStatuses.stream().allMatch(each -> each / 100 == 4 && !NEVER_A_ROW.contains(each)),
        "reject_statuses",
        "must be from 400 to 499, and none of " + NEVER_A_ROW);
    require(
        writesInFlight > 0 && writesInFlight <= 256, "writes_in_flight", "must be from 1 to 256");
    Settings.requirePositive(connectTimeout, "connect_timeout");
    Settings.requirePositive(requestTimeout, "request_timeout");
  }

  /** Reads the secret again. */
  URI address() {
    return parse(url);
  }

  /** The host and port, which are the only parts of the address that may be shown. */
  ListenAddress server() {
    URI address = address();
    int defaultPort = address.getScheme().equals("https") ? 443 : 80;
    return new ListenAddress(
        address.getHost(), address.getPort() < 0 ? defaultPort : address.getPort());
  }

  /** A failure has no cause, since the JDK's messages quote the address. */
  private static URI parse(Secret url) {
    try {
      URI address = new URI(url.reveal().strip());
      require(
          address.getHost() != null
              && address.getPort() <= 0xffff
              && ("http".equals(address.getScheme()) || "https".equals(address.getScheme())),
          "url",
          "must be http:// or https://, and then a host");
      require(address.getUserInfo() == null, "url", "must leave credentials to user and password");
      return address;
    } catch (URISyntaxException _) {
      // Only an invalid address is checked for templates: in a valid one, %d starts an escape.
      Settings.requireLiteral(
          url.reveal(), "url", "Give each address a sink of its own under sinks, with when.");
      throw Errors.CONFIGURATION_INVALID
          .because("is not a valid address")
          .with(ErrorField.SETTING, "url");
    }
  }

  private static void checkHeaderName(String name, boolean hasCredentials) {
    require(
        !name.equalsIgnoreCase(WebhookWriter.KEY),
        "headers",
        WebhookWriter.KEY + " is each batch's token");
    require(
        !hasCredentials || !name.equalsIgnoreCase("Authorization"),
        "headers",
        "cannot hold Authorization together with token or user");
    require(
        HttpCall.canSet(name),
        "headers",
        "the header " + name + " cannot be set, or not to such a value");
  }

  public static Builder builder() {
    return new Builder();
  }

  /** Needs an address. */
  public static final class Builder extends HttpSinkSettingsBuilder {
    private Builder() {}
  }
}
