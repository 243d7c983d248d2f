package dev.weir.cli;

import dev.weir.api.error.ErrorCatalog;
import dev.weir.api.error.ErrorDescriptor;
import dev.weir.api.error.Projection;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;

/** The description of an error code, for the terminal and for the reference page. */
final class CodeText {
  private CodeText() {}

  /** The explanatory sentences, by their label. */
  static Map<String, String> explanation(ErrorCatalog.Entry entry) {
    Map<String, String> lines = new LinkedHashMap<>();
    if (!entry.cause().isEmpty()) {
      lines.put("Cause", entry.cause());
    }
    lines.put("What happens", consequence(entry.descriptor()));
    lines.put("What to do", entry.descriptor().advice());
    return lines;
  }

  /** The class, the hint and the code in each protocol, by their label. */
  static Map<String, String> facts(ErrorDescriptor descriptor) {
    Projection projection = descriptor.projection();
    Map<String, String> facts = new LinkedHashMap<>();
    facts.put("Class", descriptor.failureClass().name().toLowerCase(Locale.ROOT));
    facts.put("Hint", descriptor.hint().name().toLowerCase(Locale.ROOT));
    facts.put("Exit code", Integer.toString(projection.exitCode()));
    facts.put("HTTP status", Integer.toString(projection.httpStatus()));
    facts.put("gRPC", projection.grpcPayload() + " / " + projection.grpcTransport());
    facts.put("RocketMQ", Integer.toString(projection.rocketMqCode()));
    return facts;
  }

  private static String consequence(ErrorDescriptor descriptor) {
    return switch (descriptor.failureClass()) {
      case RECORD ->
          "The stage's on_error decides: keep it as an error record, skip it, or stop the run.";
      case RETRYABLE ->
          descriptor.hint().isFatalAtFirstStart()
              ? "At first start the run fails. Later, Weir tries again with growing delays."
              : "Weir tries again with growing delays, up to recovery.max_retries times.";
      case FATAL -> "The run, command or request fails, and Weir does not start it again.";
    };
  }
}
