package dev.weir.simulation;

import static java.util.Objects.requireNonNull;

import dev.weir.api.chain.ChangeCondition;
import dev.weir.api.error.ErrorPolicy;
import dev.weir.api.report.ErrorRecord;
import dev.weir.api.source.Change;
import dev.weir.api.source.Change.Operation;
import dev.weir.api.tuning.ErrorContent;
import dev.weir.api.type.Row;
import dev.weir.engine.plan.Mode;
import dev.weir.engine.plan.Plan;
import dev.weir.replay.ReplayRequest;
import dev.weir.simulation.GeneratedPipeline.Operator;
import dev.weir.simulation.GeneratedPipeline.Storage;
import dev.weir.simulation.GeneratedPipeline.Target;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Changes to one or two tables go to keyed mirrors, and sometimes to a log. Each mirror must end
 * equal to its source table, except for the rows that are filtered out or whose last changes have
 * failed. Then the failed changes are replayed.
 */
final class ChangeScenario {
  private static final List<Operator> OPERATORS =
      List.of(
          Operator.MAP, Operator.INSPECT, Operator.FILTER, Operator.TRY_MAP, Operator.TRY_FILTER);

  private final World world;
  private final SimulatedPipeline simulated;
  private final SourceBacklog backlog;
  private final ChangingTables tables;

  /** What each mirror must hold: by key, the id of the row. */
  private final Map<Target, Map<Object, String>> mirrors = new LinkedHashMap<>();

  private ChangeScenario(World world) {
    this.world = world;
    List<Storage> storages = new ArrayList<>(List.of(Storage.KEYED));
    Stream.of(Storage.KEYED, Storage.APPEND).filter(_ -> world.oneIn(2)).forEach(storages::add);
    this.simulated =
        new SimulatedPipeline(world, GeneratedPipeline.random(world, OPERATORS, storages), true);
    this.backlog = new SourceBacklog(world, simulated, 1);
    // A table that goes to no sink is refused.
    this.tables = new ChangingTables(world, backlog.source, Math.min(2, storages.size()));
    for (Target target : simulated.pipeline().targets()) {
      if (target.storage() == Storage.KEYED) {
        mirrors.put(target, new HashMap<>());
      }
    }
    tables.history().forEach(entry -> backlog.expect(0, apply(entry)));
  }

  static void run(World world) {
    ChangeScenario scenario = new ChangeScenario(world);
    scenario.backlog.deliver(scenario::plan);
    scenario.simulated.deliveries().requireNoDuplicates();
    scenario.checkMirrors();
    // A change can be replayed only if its original is stored.
    if (scenario.simulated.errors.content != ErrorContent.CURRENT && world.oneIn(2)) {
      scenario.replay();
    }
  }

  private void replay() {
    simulated.fixCauses(4);
    Replayer replayer = new Replayer(world, simulated, plan());
    for (ErrorRecord failed : replayer.list()) {
      simulated.deliveries().expect(apply(tables.presentOf(failed.position().offset())).outcomes);
      world.note(Event.CHANGES_REPLAYED);
    }
    replayer.replay(ReplayRequest.ALL);
    world.requireEqual(replayer.list(), List.of(), "only open errors are listed");
    checkMirrors();
  }

  /** Applies a change to the expected mirrors as the manual says, and returns its expectation. */
  private Expectation apply(ChangingTables.Entry entry) {
    Change change = entry.change();
    List<Target> receivers =
        simulated.pipeline().targets().stream()
            .filter(target -> takes(target, change.table()))
            .toList();
    Expectation expectation = new Expectation(simulated.pipeline(), receivers, ErrorPolicy.FAIL);
    if (entry.row() != null) {
      expectation.read(entry.row());
    }
    for (Target target : receivers) {
      Map<Object, String> mirror = mirrors.get(target);
      if (mirror != null) {
        apply(change, expectation, target.name(), mirror);
      } else if (entry.row() == null) {
        expectation.outcomes.add(
            Outcome.row(target.name(), Outcome.payloadId(0, change.version())));
      }
    }
    return expectation;
  }

  private void apply(
      Change change, Expectation expectation, String sink, Map<Object, String> mirror) {
    Object key = change.key().get("key");
    Outcome row =
        expectation.rows().stream()
            .filter(each -> each.stage().equals(sink))
            .findAny()
            .orElse(null);
    boolean hasFailed =
        expectation.failsAt(stage -> stage.equals(sink) || !simulated.tables().containsKey(stage));
    if (row != null) {
      mirror.put(requireNonNull(key), row.id());
    } else if (change.operation() == Operation.TRUNCATE) {
      world.noteIf(!mirror.isEmpty(), Event.TABLE_TRUNCATED);
      mirror.clear();
    } else if (change.operation() == Operation.DELETE) {
      world.noteIf(mirror.remove(key) != null, Event.ROW_DELETED);
    } else if (change.operation() == Operation.UPDATE && !hasFailed) {
      world.noteIf(mirror.remove(key) != null, Event.ROW_RETRACTED);
    }
  }

  private void checkMirrors() {
    mirrors.forEach(
        (target, expected) -> {
          List<Row> rows = requireNonNull(simulated.tables().get(target.name())).sink.rows();
          Map<Object, String> found = new HashMap<>();
          rows.forEach(
              row ->
                  found.merge(requireNonNull(row.get("key")), IdFormat.idOf(row), String::concat));
          world.requireEqual(found, expected, "a mirror ends as its source");
        });
  }

  private boolean takes(Target target, String table) {
    int index = simulated.pipeline().targets().indexOf(target);
    return target.storage() == Storage.APPEND || ChangingTables.NAMES.get(index).equals(table);
  }

  private Plan<Row, Row> plan() {
    return simulated.plan(Mode.RUN, tables, this::conditionOf, simulated.errorHandling());
  }

  private ChangeCondition<Row> conditionOf(Target target, @Nullable Predicate<Row> generated) {
    return new ChangeCondition<>() {
      @Override
      public boolean mayTake(String table, Operation operation) {
        return takes(target, table);
      }

      @Override
      public boolean test(Row row) {
        return generated == null || generated.test(row);
      }
    };
  }
}
