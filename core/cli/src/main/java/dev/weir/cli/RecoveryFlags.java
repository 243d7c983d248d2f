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
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;

/** The keys of the {@code recovery} section, as flags and as {@code WEIR_RECOVERY_*} variables. */
final class RecoveryFlags {
  private static final List<Key> KEYS =
      List.of(
          new Key("enabled", "BOOL", "false leaves restarting to an orchestrator."),
          new Key("min_delay", "TIME", "The first wait after an outage. Default: 1s."),
          new Key("max_delay", "TIME", "The longest wait. Default: 10m."),
          new Key("backoff_factor", "N", "What each wait is multiplied by. Default: 2."),
          new Key(
              "max_retries", "N", "A number, or unlimited. After them, the pipeline is degraded."),
          new Key(
              "max_retries_window",
              "TIME",
              "The healthy running that resets count and wait. Default: 5m."));

  private record Key(String name, String label, String description) {
    String flag() {
      return "--recovery-" + name.replace('_', '-');
    }

    String variable() {
      return "WEIR_RECOVERY_" + name.toUpperCase(Locale.ROOT);
    }
  }

  private RecoveryFlags() {}

  /** A command with the flags added to its own. */
  static CommandLine addedTo(Object command) {
    CommandLine line = new CommandLine(command);
    for (Key key : KEYS) {
      line.getCommandSpec()
          .addOption(
              OptionSpec.builder(key.flag())
                  .type(String.class)
                  .paramLabel(key.label)
                  .description(key.description)
                  .build());
    }
    return line;
  }

  /** Flags and variables are bound together, since one key's rule may involve another. */
  static Defaults applyTo(Defaults defaults, CommandSpec command, Map<String, String> environment) {
    Map<String, Node> section = new LinkedHashMap<>();
    for (Key key : KEYS) {
      OptionSpec option = command.findOption(key.flag());
      String flag = option == null ? null : option.getValue();
      String text = flag != null ? flag : environment.getOrDefault(key.variable(), "");
      if (flag != null || !text.isEmpty()) {
        Location source = at(flag != null ? key.flag() : key.variable());
        section.put(key.name, new Node.Scalar(source, text, false, false, Secret.of(text)));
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
