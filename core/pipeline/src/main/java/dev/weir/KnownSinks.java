package dev.weir;

import static java.util.Objects.requireNonNullElse;

import dev.weir.api.Settings;
import dev.weir.api.chain.ChangeCondition;
import dev.weir.api.error.ErrorField;
import dev.weir.api.error.Errors;
import dev.weir.api.error.WeirException;
import dev.weir.api.source.Change;
import dev.weir.api.source.Rewindable;
import dev.weir.engine.errors.ErrorIds;
import dev.weir.engine.plan.Plan;
import dev.weir.engine.plan.SinkRoute;
import dev.weir.toolkit.disk.StateFile;
import java.lang.System.Logger.Level;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Remembers the sinks of the last run, so that a new sink does not silently start from the source's
 * checkpoint.
 *
 * <p>The state file has one line of digests for each source that the pipeline has had, newest
 * first. The first digest is that of the source's description. The others are of each part of the
 * source, and of each pair of a part and a destination that received it. A part is the whole
 * source, or one table of a change stream.
 */
final class KnownSinks {

  private static final String SETTING = "pipeline.on_new_sink";
  private static final String WHOLE = "";
  private static final int MAX_SOURCES = 100;
  private static final System.Logger LOG = System.getLogger("dev.weir");
  private static final String NOT_RECORDED =
      "The sinks of earlier runs are not on record, so the run goes on from the checkpoint. If a sink"
          + " is new, run once with --from-start.";

  private final Plan<?, ?> plan;
  private final OnNewSink policy;
  private final @Nullable Rewindable rewindable;
  private final StateFile file;
  private final String source;

  KnownSinks(Plan<?, ?> plan, OnNewSink policy) {
    this.rewindable = Rewindable.of(plan.source());
    Settings.require(
        policy != OnNewSink.START_OVER || rewindable != null,
        SETTING,
        "cannot be start_over, as Weir cannot read this source again");
    this.plan = plan;
    this.policy = policy;
    this.file = new StateFile(plan.stateDirectory().resolve("sinks"), "weir-sinks 1", 1);
    this.source = ErrorIds.digest(plan.source().description());
  }

  /** Throws if the policy refuses a new sink. Changes nothing. */
  void check() {
    if (policy == OnNewSink.FAIL && rewindable != null) {
      String added = newSinks(load());
      if (!added.isEmpty() && hasProgress()) {
        throw refusal(added);
      }
    }
  }

  /** Applies the policy, and stores this run's sinks. The caller holds the state folder's lock. */
  void admit() {
    check();
    String resumesFrom = plan.source().resumesFrom();
    if (resumesFrom == null && rewindable == null) {
      return;
    }
    List<String> lines = load();
    String added = newSinks(lines);
    if (!added.isEmpty()) {
      acceptNewSinks(added, resumesFrom);
    } else if (lines.isEmpty() && hasProgress()) {
      LOG.log(Level.WARNING, () -> plan.name() + ": " + NOT_RECORDED);
    }
    save(lines);
  }

  private void acceptNewSinks(String added, @Nullable String resumesFrom) {
    if (rewindable == null) {
      log(Level.WARNING, added, "The run resumes from " + resumesFrom + ", not from the start.");
    } else if (policy == OnNewSink.START_OVER && hasProgress()) {
      rewindable.rewind(plan.stateDirectory());
      log(Level.INFO, added, "The source is read from its start.");
    } else if (policy == OnNewSink.CONTINUE && hasProgress()) {
      log(Level.INFO, added, "The run goes on from the checkpoint.");
    }
  }

  private boolean hasProgress() {
    return rewindable != null && rewindable.hasProgress(plan.stateDirectory());
  }

  /** The new sinks' descriptions. Empty if there are none, or no run is recorded. */
  private String newSinks(List<String> lines) {
    if (lines.isEmpty()) {
      return "";
    }
    // A source with a new description, such as a wider glob, may still use the last checkpoint.
    String line = lines.stream().filter(this::isOfSource).findFirst().orElse(lines.getFirst());
    List<String> known = List.of(line.split(" ", -1));
    return plan.routes().stream()
        .filter(route -> isNew(route, known))
        .map(route -> route.sink().description())
        .distinct()
        .collect(Collectors.joining(" and "));
  }

  /**
   * A sink is new if it takes a known part that it has not received. A new table does not count,
   * since the source copies it anyway.
   */
  private boolean isNew(SinkRoute<?> route, List<String> known) {
    return parts(route)
        .filter(part -> known.contains(ErrorIds.digest(part)))
        .anyMatch(part -> digests(route, part).noneMatch(known::contains));
  }

  private boolean isOfSource(String line) {
    return line.startsWith(source + " ");
  }

  /** The parts that the route takes: the whole source, and any tables of changes. */
  private Stream<String> parts(SinkRoute<?> route) {
    List<String> tables = rewindable != null ? rewindable.tables() : List.of();
    return Stream.concat(
        Stream.of(WHOLE),
        tables.stream()
            .filter(
                table ->
                    !(route.when() instanceof ChangeCondition<?> when)
                        || when.mayTake(table, Change.Operation.SNAPSHOT)));
  }

  /** Destinations are stored as digests, because the path of a URL may be a secret. */
  private static Stream<String> digests(SinkRoute<?> route, String part) {
    return route.sink().destinations().stream().map(place -> ErrorIds.digest(part, place));
  }

  private List<String> load() {
    return requireNonNullElse(file.read(lines -> lines), List.of());
  }

  private void save(List<String> before) {
    Set<String> digests = new TreeSet<>();
    for (SinkRoute<?> route : plan.routes()) {
      for (String part : parts(route).toList()) {
        digests.add(ErrorIds.digest(part));
        digests(route, part).forEach(digests::add);
      }
    }
    List<String> lines = new ArrayList<>(List.of(source + " " + String.join(" ", digests)));
    before.stream().filter(line -> !isOfSource(line)).limit(MAX_SOURCES - 1).forEach(lines::add);
    if (!lines.equals(before)) {
      file.write(lines);
    }
  }

  private void log(Level level, String added, String outcome) {
    LOG.log(level, () -> plan.name() + ": " + added + " is new to the pipeline. " + outcome);
  }

  private static WeirException refusal(String added) {
    return Errors.CONFIGURATION_INVALID
        .because(added + " would lack what earlier runs have delivered to other sinks")
        .with(ErrorField.SETTING, SETTING)
        .with(
            ErrorField.REMEDY,
            "To send everything again, to all sinks, run once with --from-start or set on_new_sink"
                + " to start_over. To send only what follows, as to a server that has only moved,"
                + " run once with --from-here or set on_new_sink to continue.");
  }
}
