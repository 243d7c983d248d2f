package dev.weir.yaml;

import dev.weir.api.error.ErrorField;
import dev.weir.api.error.WeirException;
import dev.weir.engine.plan.Plan;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds the step or setting of a pipeline file that a run's failure is about.
 *
 * @param stepNames the stage name of each item of {@code steps}
 */
record FailureLocator(Node root, List<String> stepNames) {
  /** Adds the file and line to a failure, and to its suppressed failures. */
  void locate(WeirException failure) {
    Location location = locationOf(failure);
    String file = failure.field(ErrorField.FILE);
    if (location != null && !location.file().toString().equals(file)) {
      if (file == null && failure.field(ErrorField.LANE) == null) {
        failure.with(ErrorField.FILE, location.file()).with(ErrorField.LINE, location.line());
      } else {
        failure.with(ErrorField.DEFINED_AT, location.file() + ":" + location.line());
      }
    }
    for (Throwable suppressed : failure.getSuppressed()) {
      if (suppressed instanceof WeirException other) {
        locate(other);
      }
    }
  }

  private @Nullable Location locationOf(WeirException failure) {
    int step = stepNames.indexOf(Objects.requireNonNullElse(failure.field(ErrorField.STAGE), ""));
    if (step >= 0 && root.get("steps") instanceof Node.Sequence steps) {
      return steps.items().get(step).location();
    }
    String setting = failure.field(ErrorField.SETTING);
    if (setting == null) {
      return null;
    }
    String sink = failure.field(ErrorField.SINK);
    Stream<@Nullable Node> sections =
        sink != null
            ? Stream.of(sinkNamed(sink))
            : Stream.of(root.get("source"), root.get("format"));
    return sections
        .flatMap(
            section ->
                section instanceof Node.Mapping keys
                    ? keys.entries().values().stream()
                    : Stream.empty())
        .flatMap(settings -> Stream.ofNullable(find(settings, setting)))
        .map(Node::location)
        .findFirst()
        .orElse(null);
  }

  /** {@code ClientTls} names its keys without the {@code tls} that they are under. */
  private static @Nullable Node find(Node settings, String setting) {
    Node tls = settings.get("tls");
    Node inTls = tls == null ? null : tls.get(setting);
    return inTls != null ? inTls : Problems.find(settings, setting);
  }

  private @Nullable Node sinkNamed(String name) {
    if (name.equals(Plan.ERRORS_STAGE)) {
      return Problems.find(root, "errors.to");
    }
    Node several = root.get("sinks");
    Node named = several == null ? null : several.get(name);
    return named == null && name.equals(SinkEntry.ONLY) ? root.get("sink") : named;
  }
}
