package dev.weir.cli;

import static java.util.Objects.requireNonNullElse;

import dev.weir.api.error.ErrorField;
import dev.weir.api.error.Errors;
import dev.weir.api.error.WeirException;
import dev.weir.toolkit.disk.Disk;
import dev.weir.toolkit.text.Nearest;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import picocli.AutoComplete;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ScopeType;
import picocli.CommandLine.UnmatchedArgumentException;

/** The {@code weir} command. */
@Command(
    name = "weir",
    scope = ScopeType.INHERIT,
    mixinStandardHelpOptions = true,
    versionProvider = Weir.Version.class,
    synopsisSubcommandLabel = "COMMAND",
    description = "Moves files and streams into databases, as a YAML file describes.",
    footerHeading = "%nExamples:%n",
    footer = {
      "  weir init demo                     write a starter pipeline",
      "  weir preview demo/pipeline.yaml    see what each step does",
      "  weir run demo/pipeline.yaml        load the records",
      "  weir run --help                    more on one command"
    })
public final class Weir {
  final Terminal terminal;
  final Map<String, String> environment;

  private Weir(Terminal terminal, Map<String, String> environment) {
    this.terminal = terminal;
    this.environment = environment;
  }

  public static void main(String[] arguments) {
    Terminal terminal = Terminal.ofProcess();
    Thread.setDefaultUncaughtExceptionHandler(new UncaughtFailureHandler(terminal));
    System.exit(execute(terminal, System.getenv(), arguments));
  }

  /** Runs one command line, and returns its exit code. */
  static int execute(Terminal terminal, Map<String, String> environment, String... arguments) {
    CommandLine weir =
        new Weir(terminal, environment)
            .commands(arguments)
            .setOut(terminal.out())
            .setErr(terminal.err())
            .setExpandAtFiles(false)
            .registerConverter(Path.class, Weir::path)
            .setParameterExceptionHandler((mistake, _) -> refuse(mistake, terminal))
            .setExecutionExceptionHandler(
                (thrown, _, _) -> terminal.fail(Errors.INTERNAL_FAILURE.wrap(thrown), false));
    if (arguments.length == 0) {
      weir.usage(terminal.err());
      return CommandErrors.USAGE.projection().exitCode();
    }
    try (TerminalLogHandler _ = TerminalLogHandler.showOn(terminal)) {
      return weir.execute(arguments);
    }
  }

  private CommandLine commands(String[] arguments) {
    CommandLine weir = new CommandLine(this).addSubcommand(RecoveryFlags.addedTo(new RunCommand()));
    // Registering a command costs reflection at start-up, so a run registers no others.
    if (arguments.length > 0 && arguments[0].equals("run")) {
      return weir;
    }
    return weir.addSubcommand(new ValidateCommand())
        .addSubcommand(new PreviewCommand())
        .addSubcommand(new ErrorsCommand())
        .addSubcommand(RecoveryFlags.addedTo(new ServeCommand()))
        .addSubcommand(new StatusCommand())
        .addSubcommand(new StartCommand())
        .addSubcommand(new StopCommand())
        .addSubcommand(new ExplainCommand())
        .addSubcommand(new InitCommand())
        .addSubcommand(new SchemaCommand())
        .addSubcommand(completion())
        .addSubcommand(help());
  }

  private static CommandLine completion() {
    CommandLine command = new CommandLine(new AutoComplete.GenerateCompletion());
    command
        .getCommandSpec()
        .name("completion")
        .usageMessage()
        .description("Prints a completion script for bash and zsh.")
        .footer("  source <(weir completion)");
    return command;
  }

  private static CommandLine help() {
    CommandLine command = new CommandLine(new CommandLine.HelpCommand());
    command
        .getCommandSpec()
        .usageMessage()
        .header(new String[0])
        .description("Shows a command's options and examples.")
        .footer("  weir help run");
    return command;
  }

  private static Path path(String argument) {
    try {
      return Path.of(argument);
    } catch (InvalidPathException e) {
      throw Disk.invalidName(e).with(ErrorField.FILE, argument);
    }
  }

  private static int refuse(ParameterException mistake, Terminal terminal) {
    CommandSpec command = mistake.getCommandLine().getCommandSpec();
    String suggestion =
        nearest(mistake, command).map(name -> "Did you mean " + name + "? ").orElse("");
    if (mistake.getCause() instanceof WeirException ofArgument) {
      return terminal.fail(ofArgument, false);
    }
    WeirException failure =
        CommandErrors.USAGE
            .because(reason(mistake, command))
            .with(ErrorField.REMEDY, suggestion + "See " + command.qualifiedName() + " --help.");
    return terminal.fail(failure, false);
  }

  /** The parser's message would quote unmatched arguments, which may be secrets. */
  private static String reason(ParameterException mistake, CommandSpec command) {
    if (!(mistake instanceof UnmatchedArgumentException unknown)) {
      return requireNonNullElse(mistake.getMessage(), "it cannot be parsed");
    }
    if (unknown.isUnknownOption()) {
      return "there is no option " + unknown.getUnmatched().getFirst().split("=", 2)[0];
    }
    return command.subcommands().isEmpty()
        ? "there are too many arguments"
        : "there is no such command";
  }

  private static Optional<String> nearest(ParameterException mistake, CommandSpec command) {
    if (mistake instanceof UnmatchedArgumentException unknown
        && !unknown.getUnmatched().isEmpty()) {
      var known = unknown.isUnknownOption() ? command.optionsMap() : command.subcommands();
      return Nearest.to(unknown.getUnmatched().getFirst(), known.keySet());
    }
    return Optional.empty();
  }

  /** The version in the jar's manifest. */
  static final class Version implements CommandLine.IVersionProvider {
    @Override
    public String[] getVersion() {
      String version = Weir.class.getPackage().getImplementationVersion();
      return new String[] {"weir " + requireNonNullElse(version, "(not packaged)")};
    }
  }
}
