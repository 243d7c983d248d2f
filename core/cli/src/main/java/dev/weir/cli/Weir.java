package dev.weir.cli;

import static java.util.Objects.requireNonNullElse;

import dev.weir.api.error.ErrorField;
import dev.weir.api.error.Errors;
import dev.weir.api.error.WeirException;
import dev.weir.toolkit.disk.Disk;
import dev.weir.toolkit.net.ListenAddress;
import dev.weir.toolkit.text.Nearest;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.time.Instant;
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
            .setOut(terminal.out)
            .setErr(terminal.err)
            .setExpandAtFiles(false)
            .registerConverter(Path.class, Weir::path)
            .registerConverter(Instant.class, StoredErrorsCommand::parseTime)
            .registerConverter(ListenAddress.class, ServerFlags::parseAddress)
            .setParameterExceptionHandler((mistake, _) -> refuse(mistake, terminal))
            .setExecutionExceptionHandler(
                (thrown, _, _) -> terminal.fail(Errors.INTERNAL_FAILURE.wrap(thrown), false));
    if (arguments.length == 0) {
      weir.usage(terminal.err);
      return CommandErrors.USAGE.projection().exitCode();
    }
    try (TerminalLogHandler _ = new TerminalLogHandler(terminal)) {
      return weir.execute(arguments);
    }
  }

  private CommandLine commands(String[] arguments) {
    CommandLine weir = new CommandLine(this);
    String version = Weir.class.getPackage().getImplementationVersion();
    weir.getCommandSpec().version("weir " + requireNonNullElse(version, "(not packaged)"));
    weir.addSubcommand(RecoveryFlags.addedTo(new RunCommand()));
    // Registering a command costs reflection at start-up, so a run registers no others.
    if (arguments.length > 0 && arguments[0].equals("run")) {
      return weir;
    }
    CommandLine completion = new CommandLine(new AutoComplete.GenerateCompletion());
    describe(
        completion.setCommandName("completion"),
        "Prints a completion script for bash and zsh.",
        "  source <(weir completion)");
    CommandLine help = new CommandLine(new CommandLine.HelpCommand());
    describe(help, "Shows a command's options and examples.", "  weir help run");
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
        .addSubcommand(completion)
        .addSubcommand(help);
  }

  /** Replaces the help text of one of picocli's own commands. */
  private static void describe(CommandLine command, String description, String example) {
    command
        .getCommandSpec()
        .usageMessage()
        .header(new String[0])
        .description(description)
        .footer(example);
  }

  private static Path path(String argument) {
    try {
      return Path.of(argument);
    } catch (InvalidPathException e) {
      throw Disk.invalidName(e).with(ErrorField.FILE, argument);
    }
  }

  private static int refuse(ParameterException mistake, Terminal terminal) {
    if (mistake.getCause() instanceof WeirException ofArgument) {
      return terminal.fail(ofArgument, false);
    }
    CommandSpec command = mistake.getCommandLine().getCommandSpec();
    String reason = requireNonNullElse(mistake.getMessage(), "it cannot be parsed");
    String remedy = "See " + command.qualifiedName() + " --help.";
    if (mistake instanceof UnmatchedArgumentException unknown) {
      // The parser's message would quote unmatched arguments, which may be secrets.
      Optional<String> first = unknown.getUnmatched().stream().findFirst();
      var known = unknown.isUnknownOption() ? command.optionsMap() : command.subcommands();
      if (unknown.isUnknownOption()) {
        reason = "there is no option " + first.orElseThrow().split("=", 2)[0];
      } else {
        reason = known.isEmpty() ? "there are too many arguments" : "there is no such command";
      }
      Optional<String> nearest = first.flatMap(word -> Nearest.to(word, known.keySet()));
      remedy = nearest.map(name -> "Did you mean " + name + "? ").orElse("") + remedy;
    }
    WeirException failure = CommandErrors.USAGE.because(reason).with(ErrorField.REMEDY, remedy);
    return terminal.fail(failure, false);
  }
}
