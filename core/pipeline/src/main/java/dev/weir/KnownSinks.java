package dev.weir;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.api.Settings;
import dev.weir.api.chain.ChangeCondition;
import dev.weir.api.error.ErrorField;
import dev.weir.api.error.Errors;
import dev.weir.api.error.WeirException;
import dev.weir.api.source.Change;
import dev.weir.api.source.Rewindable;
import dev.weir.engine.errors.ErrorIds;
import dev.weir.engine.plan.Plan;
import dev.weir.engine.plan.Route;
import dev.weir.toolkit.disk.Disk;
import java.io.IOException;
import java.lang.System.Logger.Level;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Remembers the sinks of the last run, so that a new sink does not inherit the source's checkpoint.
 *
 * <p>After its version, the file has a line of digests for each source that the pipeline has had,
 * newest first. The first digest is of the source's description. The others are of each part of the
 * source (the whole, and each table of a change stream), and of each pair of a part and a
 * destination that got it.
 */
final class KnownSinks {
  private static final String VERSION = "weir-sinks 1";
  private static final String SETTING = "pipeline.on_new_sink";
  private static final String WHOLE = "";
  private static final int MAX_SOURCES = 100;
  private static final System.Logger LOG = System.getLogger("dev.weir");
  private static final String NOT_RECORDED =
      "The sinks of earlier runs are not on record, so the run goes on from the checkpoint. If a sink"
          + " is new, run once with --from-start.";

  private final Plan<?, ?> plan;
  private final OnNewSink policy;
  private final Path file;
  private final String source;

  KnownSinks(Plan<?, ?> plan, OnNewSink policy) {
    Settings.require(
        policy != OnNewSink.START_OVER || plan.source() instanceof Rewindable,
        SETTING,
        "cannot be start_over, as Weir cannot read this source again");
    this.plan = plan;
    this.policy = policy;
    this.file = plan.stateDirectory().resolve("sinks");
    this.source = ErrorIds.digest(plan.source().description());
  }

  /** Throws what {@link #admit} would, and changes nothing. */
  void check() {
    if (policy == OnNewSink.FAIL && plan.source() instanceof Rewindable rewindable) {
      String added = newSinks(load());
      if (!added.isEmpty() && rewindable.hasProgress(plan.stateDirectory())) {
        throw refusal(added);
      }
    }
  }

  /** Applies the policy, and records this run's sinks. Called while the folder is locked. */
  void admit() {
    String resumesFrom = plan.source().resumesFrom();
    if (resumesFrom == null && !(plan.source() instanceof Rewindable)) {
      return;
    }
    List<String> lines = load();
    String added = newSinks(lines);
    if (!added.isEmpty()) {
      if (!(plan.source() instanceof Rewindable rewindable)) {
        log(Level.WARNING, added, "The run resumes from " + resumesFrom + ", not from the start.");
      } else if (rewindable.hasProgress(plan.stateDirectory())) {
        applyPolicy(rewindable, added);
      }
    }
    if (lines.isEmpty()
        && plan.source() instanceof Rewindable rewindable
        && rewindable.hasProgress(plan.stateDirectory())) {
      LOG.log(Level.WARNING, () -> plan.name() + ": " + NOT_RECORDED);
    }
    save(lines);
  }

  private void applyPolicy(Rewindable rewindable, String added) {
    switch (policy) {
      case FAIL -> throw refusal(added);
      case START_OVER -> {
        rewindable.rewind(plan.stateDirectory());
        log(Level.INFO, added, "The source is read from its start.");
      }
      case CONTINUE -> log(Level.INFO, added, "The run goes on from the checkpoint.");
    }
  }

  /** The descriptions of the new sinks. Empty if there are none, or if no run is on record. */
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

  /** A sink is also new to a table that went only to others, while a new table is copied anyway. */
  private boolean isNew(Route<?> route, List<String> known) {
    return parts(route)
        .filter(part -> known.contains(ErrorIds.digest(part)))
        .anyMatch(part -> digests(route, part).noneMatch(known::contains));
  }

  private boolean isOfSource(String line) {
    return line.startsWith(source + " ");
  }

  /** What the route takes: the source as a whole and, of a change stream, some of its tables. */
  private Stream<String> parts(Route<?> route) {
    List<String> tables =
        plan.source() instanceof Rewindable rewindable ? rewindable.tables() : List.of();
    return Stream.concat(
        Stream.of(WHOLE),
        tables.stream()
            .filter(
                table ->
                    !(route.when() instanceof ChangeCondition<?> when)
                        || when.mayTake(table, Change.Operation.SNAPSHOT)));
  }

  /** The path of a URL may be a secret, so no destination is stored as it is. */
  private static Stream<String> digests(Route<?> route, String part) {
    return route.sink().destinations().stream().map(place -> ErrorIds.digest(part, place));
  }

  private List<String> load() {
    if (!Files.exists(file)) {
      return List.of();
    }
    try {
      List<String> lines = new String(Files.readAllBytes(file), UTF_8).lines().toList();
      if (lines.size() < 2 || !lines.getFirst().equals(VERSION)) {
        throw Errors.STATE_CORRUPTED
            .because("it is garbled, or of a later version")
            .with(ErrorField.FILE, file);
      }
      return lines.subList(1, lines.size());
    } catch (IOException e) {
      throw Disk.readFailure(file, e);
    }
  }

  private void save(List<String> before) {
    Set<String> digests = new TreeSet<>();
    for (Route<?> route : plan.routes()) {
      for (String part : parts(route).toList()) {
        digests.add(ErrorIds.digest(part));
        digests(route, part).forEach(digests::add);
      }
    }
    List<String> lines = new ArrayList<>(List.of(source + " " + String.join(" ", digests)));
    before.stream().filter(line -> !isOfSource(line)).limit(MAX_SOURCES - 1).forEach(lines::add);
    if (!lines.equals(before)) {
      Disk.replace(file, (VERSION + "\n" + String.join("\n", lines) + "\n").getBytes(UTF_8));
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
