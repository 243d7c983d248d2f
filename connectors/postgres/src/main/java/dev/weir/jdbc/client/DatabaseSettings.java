package dev.weir.jdbc.client;

import dev.weir.api.Secret;
import dev.weir.api.net.ClientTls;
import java.time.Duration;
import java.util.Properties;
import org.jspecify.annotations.Nullable;

/** The settings with which the source and the sink connect to a database. */
public interface DatabaseSettings {
  Secret url();

  @Nullable String user();

  @Nullable Secret password();

  @Nullable ClientTls tls();

  Duration connectTimeout();

  Duration requestTimeout();

  static void addCredentials(DatabaseSettings settings, Properties properties) {
    if (settings.user() != null) {
      properties.setProperty("user", settings.user());
    }
    if (settings.password() != null) {
      properties.setProperty("password", settings.password().reveal());
    }
  }
}
