package dev.weir.cli;

import static java.util.Objects.requireNonNullElse;

import dev.weir.api.Secret;
import dev.weir.api.error.ErrorField;
import dev.weir.api.error.WeirException;
import dev.weir.yaml.Defaults;
import dev.weir.yaml.Location;
import dev.weir.yaml.Node;
import dev.weir.yaml.Problems;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import picocli.CommandLine.Option;

/** The keys of the {@code recovery} section, as flags and as {@code WEIR_RECOVERY_*} variables. */
final class RecoveryFlags {
  static final List<String> KEYS =
      List.of(
          "enabled",
          "min_delay",
          "max_delay",
          "backoff_factor",
          "max_retries",
          "max_retries_window");

  final Map<String, String> given = new HashMap<>();

  @Option(
      names = "--recovery-enabled",
      paramLabel = "BOOL",
      description = "false leaves restarting to an orchestrator.")
  void enabled(String value) {
    given.put("enabled", value);
  }

  @Option(
      names = "--recovery-min-delay",
      paramLabel = "TIME",
      description = "The first wait after an outage. Default: 1s.")
  void minDelay(String value) {
    given.put("min_delay", value);
  }

  @Option(
      names = "--recovery-max-delay",
      paramLabel = "TIME",
      description = "The longest wait. Default: 10m.")
  void maxDelay(String value) {
    given.put("max_delay", value);
  }

  @Option(
      names = "--recovery-backoff-factor",
      paramLabel = "N",
      description = "What each wait is multiplied by. Default: 2.")
  void backoffFactor(String value) {
    given.put("backoff_factor", value);
  }

  @Option(
      names = "--recovery-max-retries",
      paramLabel = "N",
      description = "A number, or unlimited. After them, the pipeline is degraded.")
  void maxRetries(String value) {
    given.put("max_retries", value);
  }

  @Option(
      names = "--recovery-max-retries-window",
      paramLabel = "TIME",
      description = "The healthy running that resets count and wait. Default: 5m.")
  void maxRetriesWindow(String value) {
    given.put("max_retries_window", value);
  }

  /** Flags and variables are bound together, since one key's rule may involve another. */
  static Defaults applyTo(
      Defaults defaults, Map<String, String> flags, Map<String, String> environment) {
    Map<String, Node> section = new LinkedHashMap<>();
    for (String key : KEYS) {
      String variable = "WEIR_RECOVERY_" + key.toUpperCase(Locale.ROOT);
      String flag = flags.get(key);
      String text = flag != null ? flag : environment.getOrDefault(variable, "");
      if (flag != null || !text.isEmpty()) {
        Location source = at(flag != null ? "--recovery-" + key.replace('_', '-') : variable);
        section.put(key, new Node.Scalar(source, text, false, false, Secret.of(text)));
      }
    }
    return section.isEmpty() ? defaults : override(defaults, section);
  }

  private static Defaults override(Defaults defaults, Map<String, Node> section) {
    Problems problems = new Problems();
    Node root =
        new Node.Mapping(at(""), Map.of("recovery", new Node.Mapping(at("recovery"), section)));
    Defaults overridden = defaults.overriddenBy(root, problems);
    if (problems.isEmpty()) {
      return overridden;
    }
    // The same failure, without the file and line that a flag does not have.
    WeirException first = problems.list().getFirst();
    throw first
        .descriptor()
        .because(requireNonNullElse(first.field(ErrorField.REASON), "is not valid"))
        .with(ErrorField.SETTING, first.field(ErrorField.SETTING))
        .with(ErrorField.REMEDY, first.field(ErrorField.REMEDY));
  }

  private static Location at(String setting) {
    return new Location(Path.of(""), 0, 0, setting);
  }
}
