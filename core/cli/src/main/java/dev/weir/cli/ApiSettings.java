package dev.weir.cli;

import dev.weir.api.Secret;
import dev.weir.api.Settings;
import dev.weir.api.config.Setting;
import dev.weir.api.net.ServerTls;
import dev.weir.server.rest.ApiToken;
import java.nio.file.Path;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The global file's {@code api} section, which variables and flags override. */
record ApiSettings(
    @Setting("The bearer token. By default, one is made in the data directory.")
        @Nullable Secret token,
    @Setting("Serves HTTPS in place of HTTP.") @Nullable ServerTls tls) {
  static final ApiSettings NONE = new ApiSettings(null, null);

  /** The token from the flag {@code file}, else the variable, else the key, else null. */
  @Nullable ApiToken chooseToken(@Nullable Path file, Map<String, String> environment) {
    if (file != null) {
      return ApiToken.inFile(file);
    }
    Secret secret =
        ProcessSettings.variable(environment, "WEIR_API_TOKEN").map(Secret::of).orElse(token);
    return secret == null ? null : new ApiToken(secret);
  }

  /** Null for plain HTTP. {@code certFlag} and {@code keyFlag} each override their variable. */
  @Nullable ServerTls chooseTls(
      @Nullable Path certFlag, @Nullable Path keyFlag, Map<String, String> environment) {
    Path cert = choose(certFlag, environment, "WEIR_TLS_CERT", tls == null ? null : tls.certFile());
    Path key = choose(keyFlag, environment, "WEIR_TLS_KEY", tls == null ? null : tls.keyFile());
    return cert == null && key == null
        ? null
        : new ServerTls(
            Settings.required(cert, "--tls-cert"),
            Settings.required(key, "--tls-key"),
            tls == null ? null : tls.clientCaFile());
  }

  private static @Nullable Path choose(
      @Nullable Path flag, Map<String, String> environment, String variable, @Nullable Path key) {
    return flag != null
        ? flag
        : ProcessSettings.variable(environment, variable).map(Path::of).orElse(key);
  }
}
