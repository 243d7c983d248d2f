package dev.weir.steps;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.weir.api.error.ErrorPolicy;
import dev.weir.api.source.Meta;
import dev.weir.api.type.Type;
import dev.weir.engine.plan.Plan;
import dev.weir.steps.expression.FieldUse;
import dev.weir.steps.expression.FieldUses;
import dev.weir.yaml.Node;
import dev.weir.yaml.PipelineFile;
import dev.weir.yaml.Problems;
import dev.weir.yaml.SettingsBinder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads a file's {@code steps} and {@code when}s, and reports all that is wrong with them. */
final class StepsReader {
  static final String NAME = "name";
  static final String ON_ERROR = "on_error";
  static final String REQUIRED = "required";
  static final String OPTIONAL = "optional";

  private static final List<String> KINDS =
      Arrays.stream(StepKind.values()).map(StepKind::key).toList();
  private static final List<String> KEYS =
      Stream.concat(KINDS.stream(), Stream.of(NAME, ON_ERROR, REQUIRED, OPTIONAL)).toList();

  private static final Step UNREADABLE =
      new Step("unreadable", StepKind.SET, null, List.of(), List.of(), List.of(), new Unreadable());

  private final Problems problems;
  private final SettingsBinder binder;
  private final FieldUses pipelineUses = new FieldUses();
  private final Set<String> taken =
      new HashSet<>(Set.of(Plan.DECODE_STAGE, Plan.ROUTE_STAGE, Plan.ERRORS_STAGE));

  StepsReader(Problems problems) {
    this.problems = problems;
    this.binder = new SettingsBinder(problems);
  }

  /** If there are problems, the result can still be type-checked, but must not be run. */
  Steps read(PipelineFile file) {
    if (problems.isEmpty()) {
      file.sinks().forEach(sink -> taken.add(sink.name()));
    }
    List<Step> steps = new ArrayList<>();
    List<Node> nodes = file.steps();
    for (int i = 0; i < nodes.size(); i++) {
      steps.add(requireNonNullElse(step(nodes.get(i), i + 1), UNREADABLE));
    }
    Map<String, SinkCondition> conditions = new LinkedHashMap<>();
    file.conditions()
        .forEach(
            (sink, node) -> {
              Formula formula =
                  new ActionReader(problems, pipelineUses.forAnotherStep()).formula(node);
              if (formula != null) {
                conditions.put(sink, new SinkCondition(formula));
              }
            });
    return new Steps(List.copyOf(steps), conditions);
  }

  private @Nullable Step step(Node node, int number) {
    Map<String, Node> entries = binder.entries(node, KEYS);
    if (entries == null) {
      return null;
    }
    Node policy = entries.get(ON_ERROR);
    ErrorPolicy onError = policy == null ? null : binder.bind(policy, ErrorPolicy.class);
    List<FieldReference> required = fields(entries.get(REQUIRED));
    List<FieldReference> optional = fields(entries.get(OPTIONAL));
    List<StepKind> kinds =
        Arrays.stream(StepKind.values()).filter(kind -> entries.containsKey(kind.key())).toList();
    if (kinds.size() != 1) {
      reportKinds(node, kinds, entries.size());
      return null;
    }
    StepKind kind = kinds.getFirst();
    String name = name(node, kind.key() + "-" + number);
    FieldUses uses = pipelineUses.forAnotherStep();
    Action action =
        new ActionReader(problems, uses).read(kind, requireNonNull(entries.get(kind.key())));
    List<FieldUse> reads =
        Stream.concat(required.stream().map(FieldReference::use), uses.all().stream()).toList();
    return action == null ? null : new Step(name, kind, onError, required, optional, reads, action);
  }

  /**
   * Parses {@code required} or {@code optional}. Their names are resolved independently of the
   * step's other names.
   */
  private List<FieldReference> fields(@Nullable Node listed) {
    return listed == null || listed.isNull()
        ? List.of()
        : requireNonNullElse(
            new ActionReader(problems, pipelineUses.forAnotherStep()).fields(listed), List.of());
  }

  private void reportKinds(Node step, List<StepKind> kinds, int knownKeys) {
    boolean hasUnknownKey =
        step instanceof Node.Mapping mapping && mapping.entries().size() > knownKeys;
    if (!kinds.isEmpty()) {
      problems.invalid(
          step.location(),
          "a step does one thing, and this has " + kinds.stream().map(StepKind::key).toList(),
          "Start each step with a dash of its own.");
    } else if (!hasUnknownKey) {
      problems.missing(
          step.location(),
          "the step does nothing",
          "Add one of: " + String.join(", ", KINDS) + ".");
    }
  }

  private String name(Node step, String usual) {
    Node written = step.get(NAME);
    String name =
        requireNonNullElse(written == null ? null : binder.bind(written, String.class), usual);
    if (name.isBlank() || !taken.add(name)) {
      problems.invalid(
          requireNonNullElse(written, step).location(),
          name.isBlank() ? "must not be blank" : "another stage or a sink is named " + name,
          "Give the step a name of its own.");
    }
    return name;
  }

  /** Replaces a step that could not be parsed, so that later steps are still checked. */
  private static final class Unreadable implements Action {
    @Override
    public Type.Struct check(Type.Struct input, StageProblems problems) {
      return Type.Struct.OPEN;
    }

    @Override
    public Operation newOperation(Supplier<Meta> meta) {
      throw new IllegalStateException("A file that has problems is never run");
    }
  }
}
