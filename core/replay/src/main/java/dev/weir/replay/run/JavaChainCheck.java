package dev.weir.replay.run;

import dev.weir.api.error.ErrorField;
import dev.weir.api.error.WeirException;
import dev.weir.api.report.ErrorRecord;
import dev.weir.engine.chain.ChainOutline;
import dev.weir.engine.errors.ErrorIds;
import dev.weir.engine.plan.Plan;
import dev.weir.replay.ReplayErrors;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Refuses to replay, through a pipeline file alone, records that failed in a program with stages or
 * a record type from Java. Such a program can only use a file without steps.
 */
final class JavaChainCheck {
  /** The default names of steps, except a filter's, which a Java filter has too. */
  private static final Pattern STEP_NAME =
      Pattern.compile("(check|cast|set|select|drop|rename|explode)-\\d+");

  private final Plan<?, ?> plan;
  private final boolean hasSteps;

  /** For each pipeline hash, the id of a record that has no {@code java_chain} key. */
  private final Map<String, String> unmarked = new LinkedHashMap<>();

  /** The pipeline hashes that are known to have had no Java chain. */
  private final Set<String> hashesOfFiles = new HashSet<>();

  /** The id of a record that has failed in a pipeline with a Java chain. */
  private @Nullable String marked;

  JavaChainCheck(Plan<?, ?> plan, ChainOutline chain) {
    this.plan = plan;
    this.hasSteps = !chain.stages().isEmpty();
    addOwnHash(plan.input().decoding().format().name());
  }

  void add(ErrorRecord record) {
    if (Boolean.TRUE.equals(record.javaChain())) {
      marked = record.id();
    } else if (record.javaChain() == null && !hasSteps) {
      if (unmarked.putIfAbsent(record.pipelineHash(), record.id()) == null
          && record.original() != null) {
        // The user may have fixed the file by changing its format, which changes the hash.
        addOwnHash(record.original().format());
      }
      if (record.explanation().contains("of the pipeline file is false")
          || STEP_NAME.matcher(record.stage()).matches()) {
        hashesOfFiles.add(record.pipelineHash());
      }
    }
  }

  private void addOwnHash(String format) {
    hashesOfFiles.add(ErrorIds.hashOf(plan, format, List.of()));
  }

  /** With {@code force}, refuses only if the records prove that the file lacks stages. */
  @Nullable WeirException refusal(boolean force) {
    unmarked.keySet().removeAll(hashesOfFiles);
    if (!plan.errors().definedByFile() || (marked == null && unmarked.isEmpty())) {
      return null;
    }
    WeirException refusal =
        ReplayErrors.JAVA_CHAIN.because(
            marked != null
                ? "the record "
                    + marked
                    + " failed in a program that runs this pipeline with a Java chain"
                : "the record "
                    + unmarked.values().iterator().next()
                    + " failed under another source, sink or steps than this file has, and the"
                    + " earlier version of Weir that stored it did not note whether a Java chain ran");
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
