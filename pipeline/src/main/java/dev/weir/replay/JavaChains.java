package dev.weir.replay;

import dev.weir.api.error.ErrorField;
import dev.weir.api.error.WeirException;
import dev.weir.engine.chain.Outline;
import dev.weir.engine.errors.ErrorRecord;
import dev.weir.engine.plan.Plan;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Finds the records that a pipeline file must not replay, because a program has run them with
 * stages or a record type from Java. Such a program takes only a file without steps.
 */
final class JavaChains {
  /** The default names of steps. That of a filter is left out, since Java's has the same. */
  private static final Pattern STEP_NAME =
      Pattern.compile("(check|cast|set|select|drop|rename|explode)-\\d+");

  private final boolean isFile;
  private final boolean hasSteps;

  /**
   * By pipeline hash, the id of a record of an earlier version, which does not say what has run it.
   */
  private final Map<String, String> unmarked = new LinkedHashMap<>();

  private final Set<String> hashesOfFiles = new HashSet<>();
  private @Nullable String marked;

  JavaChains(Plan<?, ?> plan, Outline chain) {
    this.isFile = plan.errors().definedByFile();
    this.hasSteps = !chain.stages().isEmpty();
    hashesOfFiles.add(ErrorRecord.hashOf(plan, chain.stages()));
  }

  void add(ErrorRecord record) {
    if (Boolean.TRUE.equals(record.javaChain())) {
      marked = record.id();
    } else if (record.javaChain() == null && !hasSteps) {
      unmarked.putIfAbsent(record.pipelineHash(), record.id());
      if (record.explanation().contains("of the pipeline file is false")
          || STEP_NAME.matcher(record.stage()).matches()) {
        hashesOfFiles.add(record.pipelineHash());
      }
    }
  }

  /**
   * @param force whether the user says that the file is the whole pipeline, which counts only in
   *     doubt
   */
  @Nullable WeirException refusal(boolean force) {
    unmarked.keySet().removeAll(hashesOfFiles);
    if (!isFile || (marked == null && unmarked.isEmpty())) {
      return null;
    }
    WeirException refusal =
        ReplayErrors.JAVA_CHAIN.because(
            marked != null
                ? "the record "
                    + marked
                    + " is of a program that has run this pipeline with a Java chain"
                : "the record "
                    + unmarked.values().iterator().next()
                    + " is of another definition than this file, and the version that"
                    + " has stored it did not note whether that had a Java chain");
    if (marked != null && !hasSteps) {
      return refusal;
    }
    return force
        ? null
        : refusal.with(
            ErrorField.REMEDY,
            "If the file is the whole pipeline, add --force. Otherwise replay from"
                + " the program, with pipeline().storedErrors().");
  }
}
