package dev.weir.cli;

import static java.util.Objects.requireNonNullElse;

import dev.weir.api.Settings;
import dev.weir.toolkit.net.ListenAddress;
import dev.weir.yaml.Defaults;
import dev.weir.yaml.Node;
import dev.weir.yaml.Problems;
import dev.weir.yaml.SettingsBinder;
import dev.weir.yaml.YamlFile;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.CommandSpec;

/** The process's settings. Flags override variables, which override the global file. */
record ProcessSettings(
    Defaults defaults, @Nullable ListenAddress listen, ApiSettings api, boolean verbose) {
  /** A finite job gives up early, because a script may be waiting for it. */
  private static final int FINITE_RETRIES = 3;

  private static final List<String> KEYS =
      List.of("data_dir", "listen", "api", "verbose", "checkpoint", "retry", "recovery");

  static final ProcessSettings STANDARD =
      new ProcessSettings(
          Defaults.STANDARD.withFiniteRetries(FINITE_RETRIES), null, ApiSettings.NONE, false);

  /** Reads the variables and the global file. {@code config} is the flag that names that file. */
  static ProcessSettings read(@Nullable Path config, Map<String, String> environment) {
    Defaults defaults =
        STANDARD
            .defaults
            .withVariables(environment)
            .withEphemeral(switchVariable(environment, "WEIR_EPHEMERAL_DISK").orElse(false));
    ProcessSettings standard = new ProcessSettings(defaults, null, ApiSettings.NONE, false);
    ProcessSettings base =
        globalFile(config, environment).map(standard::overriddenByFile).orElse(standard);
    Optional<String> listen = variable(environment, "WEIR_LISTEN");
    return base.with(
        variable(environment, "WEIR_DATA_DIR").map(Path::of).orElse(null),
        listen.map(text -> ListenAddress.parse(text, "WEIR_LISTEN")).orElse(null),
        switchVariable(environment, "WEIR_VERBOSE").orElse(null));
  }

  static Optional<Path> globalFile(@Nullable Path config, Map<String, String> environment) {
    return Optional.ofNullable(config).or(() -> variable(environment, "WEIR_CONFIG").map(Path::of));
  }

  /** These settings, with the keys of {@code recovery} that flags and variables give. */
  ProcessSettings withRecovery(CommandSpec command, Map<String, String> environment) {
    return new ProcessSettings(
        RecoveryFlags.applyTo(defaults, command, environment), listen, api, verbose);
  }

  /** No script waits for a finite job under {@code serve}, so it retries like any other. */
  Defaults forSupervising() {
    return defaults.withFiniteRetries(defaults.recovery().maxRetries());
  }

  /** These settings, overridden by each argument that is not null. */
  ProcessSettings with(
      @Nullable Path dataDirectory, @Nullable ListenAddress address, @Nullable Boolean isVerbose) {
    return new ProcessSettings(
        dataDirectory == null ? defaults : defaults.withDataDirectory(dataDirectory),
        address == null ? listen : address,
        api,
        requireNonNullElse(isVerbose, verbose));
  }

  private ProcessSettings overriddenByFile(Path file) {
    Problems problems = new Problems();
    SettingsBinder binder = new SettingsBinder(problems);
    Node root = YamlFile.read(file, defaults.variables(), problems);
    binder.entries(root, KEYS);
    Node listenNode = root.get("listen");
    String address = bind(binder, listenNode, String.class);
    Defaults overridden = defaults.overriddenBy(root, problems);
    ApiSettings apiKeys = binder.override(api, root.get("api"));
    Path dataDirectory = bind(binder, root.get("data_dir"), Path.class);
    ListenAddress parsed =
        listenNode == null || address == null
            ? null
            : problems.attempt(listenNode, () -> ListenAddress.parse(address, "listen"));
    Boolean isVerbose = bind(binder, root.get("verbose"), Boolean.class);
    problems.throwIfAny();
    return new ProcessSettings(overridden, listen, apiKeys, verbose)
        .with(dataDirectory, parsed, isVerbose);
  }

  private static <T> @Nullable T bind(SettingsBinder binder, @Nullable Node node, Class<T> type) {
    return node == null ? null : binder.bind(node, type);
  }

  static Optional<String> variable(Map<String, String> environment, String name) {
    return Optional.ofNullable(environment.get(name)).filter(value -> !value.isEmpty());
  }

  private static Optional<Boolean> switchVariable(Map<String, String> environment, String name) {
    Optional<String> text = variable(environment, name);
    Settings.require(text.orElse("0").matches("true|1|false|0"), name, "must be true or false");
    return text.map(value -> value.matches("true|1"));
  }
}
