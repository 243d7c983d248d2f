package dev.weir.avro;

import static dev.weir.api.Settings.require;

import dev.weir.api.Secret;
import dev.weir.api.Settings;
import dev.weir.api.config.Default;
import dev.weir.api.config.Setting;
import dev.weir.api.net.ClientTls;
import java.time.Duration;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The settings of the Avro format. With neither a registry nor a schema, input is containers. */
public record AvroSettings(
    @Setting(
            "The root of a Confluent-compatible registry's API. It may hold `user:password@`,"
                + " percent-encoded.")
        @Nullable String registry,
    @Setting("The user for the registry's basic authentication.") @Nullable String user,
    @Setting("That user's password, read anew for each request.") @Nullable Secret password,
    @Setting("Which registries to trust over HTTPS, and the client's certificate.") @Default("{}")
        ClientTls tls,
    @Setting(
            "The writer's schema as JSON, for bare values or for output. With neither this "
                + "nor `registry`, input is containers.")
        @Nullable String schema,
    @Setting("A schema, as JSON, that every writer's schema is resolved to.")
        @Nullable String readerSchema,
    @Setting("How long one request to the registry may take.") @Default("10s") Duration timeout,
    @Setting("The most memory that one decoded record may take.") @Default("64MiB")
        long maxRecordMemory,
    @Setting("Dotted paths, such as `events.request_id`, of fields whose strings are not cached.")
        @Default("[]")
        Set<String> uncachedFields) {

  public AvroSettings {
    if (registry != null) {
      require(schema == null, "schema", "cannot be set together with registry");
      RegistryUrl url = RegistryUrl.parse(registry);
      registry = url.root();
      if (url.user() != null) {
        require(user == null && password == null, "user", "is already given in the registry's URL");
        user = url.user();
        password = url.password();
      }
    } else {
      require(user == null, "user", "needs a registry");
    }
    require(
        tls.equals(ClientTls.DEFAULT) || (registry != null && registry.matches("(?i)https:.*")),
        "tls",
        "needs a registry whose URL starts with https");
    require(maxRecordMemory > 0, "max_record_memory", "must be more than zero");
    if (schema != null) {
      Schemas.parseSetting(schema, "schema");
    }
    require(user != null || password == null, "password", "needs a user");
    require(user == null || !user.contains(":"), "user", "cannot contain a colon");
    if (readerSchema != null) {
      Schemas.parseSetting(readerSchema, "reader_schema");
    }
    Settings.requirePositive(timeout, "timeout");
    uncachedFields = Set.copyOf(uncachedFields);
  }

  public static Builder builder() {
    return new Builder();
  }

  /** Builds these settings. */
  public static final class Builder extends AvroSettingsBuilder {
    private Builder() {}
  }
}
