package dev.weir.cli;

import static java.util.Objects.requireNonNullElse;

import dev.weir.api.Secret;
import dev.weir.api.config.model.SettingKey;
import dev.weir.api.error.ErrorField;
import dev.weir.api.error.WeirException;
import dev.weir.api.tuning.RecoverySettings;
import dev.weir.yaml.Defaults;
import dev.weir.yaml.Location;
import dev.weir.yaml.Node;
import dev.weir.yaml.Problems;
import java.nio.file.Path;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;

/** The keys of the {@code recovery} section, as flags and as {@code WEIR_RECOVERY_*} variables. */
final class RecoveryFlags {
  private static final List<SettingKey> KEYS = SettingKey.allOf(RecoverySettings.class);

  private RecoveryFlags() {}

  /** Returns the command with these flags added to its own. */
  static CommandLine addedTo(Object command) {
    CommandLine line = new CommandLine(command);
    KEYS.forEach(key -> line.getCommandSpec().addOption(option(key)));
    return line;
  }

  /** Flags and variables are bound together, since one key's rule may involve another. */
  static Defaults applyTo(Defaults defaults, CommandSpec command, Map<String, String> environment) {
    Map<String, Node> section = new LinkedHashMap<>();
    for (SettingKey key : KEYS) {
      String name = key.name();
      String variable = "WEIR_RECOVERY_" + name.toUpperCase(Locale.ROOT);
      OptionSpec option = command.findOption(flagOf(name));
      String flag = option == null ? null : option.getValue();
      String text = flag != null ? flag : environment.getOrDefault(variable, "");
      if (flag != null || !text.isEmpty()) {
        Location source = at(flag != null ? flagOf(name) : variable);
        section.put(name, new Node.Scalar(source, text, false, false, Secret.of(text)));
      }
    }
    return section.isEmpty() ? defaults : override(defaults, section);
  }

  private static OptionSpec option(SettingKey key) {
    Class<?> type = key.component().getType();
    return OptionSpec.builder(flagOf(key.name()))
        .type(String.class)
        .paramLabel(type == boolean.class ? "BOOL" : type == Duration.class ? "TIME" : "N")
        .description(key.description().replace("`", "") + " Default: " + key.defaultText() + ".")
        .build();
  }

  private static String flagOf(String name) {
    return "--recovery-" + name.replace('_', '-');
  }

  private static Defaults override(Defaults defaults, Map<String, Node> section) {
    Problems problems = new Problems();
    Node root =
        new Node.Mapping(at(""), Map.of("recovery", new Node.Mapping(at("recovery"), section)));
    Defaults overridden = defaults.overriddenBy(root, problems);
    if (problems.isEmpty()) {
      return overridden;
    }
    // Rebuild the failure without a file and line, which a flag does not have.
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
