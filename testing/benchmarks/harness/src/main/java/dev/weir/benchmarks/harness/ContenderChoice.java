package dev.weir.benchmarks.harness;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.TypeConversionException;

/** A contender that the command line asks for: on one workload, or on all that it runs. */
record ContenderChoice(Contender contender, @Nullable Workload only) {
  /** Reads {@code NAME} or {@code WORKLOAD:NAME}. */
  static ContenderChoice parse(String text) {
    int colon = text.indexOf(':');
    Contender contender = named(Contender.values(), text.substring(colon + 1));
    Workload only = colon < 0 ? null : named(Workload.values(), text.substring(0, colon));
    if (only != null && !contender.runs(only)) {
      throw new TypeConversionException(contender + " does not run " + only);
    }
    return new ContenderChoice(contender, only);
  }

  boolean runs(Workload workload) {
    return only == null ? contender.runs(workload) : only == workload;
  }

  @Override
  public String toString() {
    return only == null ? contender.toString() : only + ":" + contender;
  }

  private static <T> T named(T[] values, String name) {
    return Arrays.stream(values)
        .filter(value -> String.valueOf(value).equals(name))
        .findFirst()
        .orElseThrow(
            () -> new TypeConversionException(name + " is not one of " + Arrays.toString(values)));
  }
}
