package dev.weir.yaml;

import static java.util.Objects.requireNonNullElse;

import dev.weir.api.Secret;
import dev.weir.api.error.ErrorField;
import dev.weir.api.error.Errors;
import dev.weir.api.error.WeirException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Expands {@code ${...}} in values. The inserted text is not expanded or parsed again. */
record Placeholders(Function<String, @Nullable String> variables, Problems problems) {
  private static final int MAX_FAILURES = 10;
  private static final Pattern PLACEHOLDER =
      Pattern.compile(
          "(?<escape>\\$\\$\\{)|\\$\\{(?:file:(?<file>[^{}]++)\\}"
              + "|(?<name>[A-Za-z_]\\w*+)(?::-(?<fallback>[^{}]*+))?\\})?");

  /** A value that cannot be filled in is reported, and stays as it is written. */
  Node.Scalar fill(Location location, String written, boolean plain) {
    if (!written.contains("${")) {
      return Node.Scalar.of(location, written, plain);
    }
    List<WeirException> failures = new ArrayList<>();
    String text = expand(location, written, failures);
    if (!failures.isEmpty()) {
      failures.forEach(failure -> problems.add(location, failure));
      problems.markUnusable(location);
      return Node.Scalar.of(location, written, false);
    }
    boolean filledIn = written.replace("$${", "").contains("${");
    return new Node.Scalar(
        location, text, false, filledIn, Secret.from(() -> reread(location, written)));
  }

  /**
   * Called when a connector reveals a secret, on any thread. A file that existed at start may be
   * missing only while it is replaced, so the failure is retryable.
   */
  private String reread(Location location, String written) {
    List<WeirException> failures = new ArrayList<>();
    String text = expand(location, written, failures);
    if (!failures.isEmpty()) {
      WeirException failure = failures.getFirst();
      throw location.locate(
          Errors.CREDENTIALS_INVALID
              .because(requireNonNullElse(failure.field(ErrorField.REASON), failure.code()))
              .with(ErrorField.REMEDY, "Put the file with the secret back."));
    }
    return text;
  }

  private String expand(Location location, String written, List<WeirException> failures) {
    StringBuilder text = new StringBuilder();
    Matcher placeholder = PLACEHOLDER.matcher(written);
    while (failures.size() < MAX_FAILURES && placeholder.find()) {
      placeholder.appendReplacement(text, "");
      try {
        text.append(valueOf(placeholder, location));
      } catch (WeirException e) {
        failures.add(e);
      }
      if (text.length() > YamlFile.MAX_BYTES) {
        failures.add(Errors.CONFIGURATION_INVALID.because("the value is larger than 1 MiB"));
        break;
      }
    }
    return placeholder.appendTail(text).toString();
  }

  private String valueOf(Matcher placeholder, Location location) {
    if (placeholder.group("escape") != null) {
      return "${";
    }
    if (placeholder.group("file") != null) {
      Path file = location.resolve(placeholder.group("file"));
      return YamlFile.content(file, file.toString()).replaceFirst("\\r?\\n\\z", "");
    }
    if (placeholder.group("name") != null) {
      return variable(placeholder.group("name"), placeholder.group("fallback"));
    }
    throw Errors.CONFIGURATION_INVALID
        .because("a ${ starts none of ${NAME}, ${NAME:-default} and ${file:PATH}")
        .with(ErrorField.REMEDY, "Correct it, or write $${ for the two characters themselves.");
  }

  private String variable(String name, @Nullable String fallback) {
    String value = variables.apply(name);
    if (fallback != null && (value == null || value.isEmpty())) {
      return fallback;
    }
    if (value == null) {
      throw Errors.CONFIGURATION_MISSING
          .because("the variable " + name + " is not set")
          .with(ErrorField.REMEDY, "Set it, or give a default: ${" + name + ":-value}.");
    }
    return value;
  }
}
