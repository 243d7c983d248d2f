package dev.weir.cli;

import static java.util.Objects.requireNonNull;

import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

/** Gives a subcommand the terminal and the environment variables of the root command. */
abstract class Subcommand {
  @Spec @Nullable CommandSpec spec;

  final CommandSpec spec() {
    return requireNonNull(spec);
  }

  final Terminal terminal() {
    return ((Weir) spec().root().userObject()).terminal;
  }

  final Map<String, String> environment() {
    return ((Weir) spec().root().userObject()).environment;
  }

  /** Writes lines to standard output. */
  final void print(String text) {
    terminal().print(text);
  }

  /** Writes lines to standard error. */
  final void printMessage(String text) {
    terminal().printMessage(text);
  }
}
