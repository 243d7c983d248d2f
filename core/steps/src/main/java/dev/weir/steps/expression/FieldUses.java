package dev.weir.steps.expression;

import dev.weir.api.type.Field;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/**
 * The names that one step uses, which one thread collects as the step is read. A step whose names
 * differ in case alone, such as {@code e} and {@code E}, means two fields, so each binds exactly.
 */
public final class FieldUses {
  private final Map<Name, List<FieldUse>> spellings = new HashMap<>();
  private final List<FieldUse> all = new ArrayList<>();

  /** The fields for which any step of the pipeline tests, as {@link #keyOf} gives them. */
  private final Set<String> tested;

  private record Name(Node container, String lowerCase) {}

  public FieldUses() {
    this(new HashSet<>());
  }

  private FieldUses(Set<String> tested) {
    this.tested = tested;
  }

  /** An empty collection for another step of the same pipeline. */
  public FieldUses forAnotherStep() {
    return new FieldUses(tested);
  }

  /** The use of a top-level field. */
  public FieldUse of(String name, boolean hidden) {
    return select(new Node.Input(), name, hidden).use();
  }

  /** In the order in which they are written. */
  public List<FieldUse> all() {
    return List.copyOf(all);
  }

  /** Reads of the same field are equal nodes, so that generated code finds it once. */
  Node.Select select(Node container, String name, boolean hidden) {
    List<FieldUse> rivals =
        spellings.computeIfAbsent(
            new Name(container, name.toLowerCase(Locale.ROOT)), _ -> new ArrayList<>());
    for (FieldUse use : rivals) {
      if (use.name().equals(name) && use.hidden() == hidden) {
        return new Node.Select(container, name, use);
      }
    }
    String key = keyOf(container, name);
    FieldUse use =
        new FieldUse(name, pathOf(container, name, hidden), hidden, () -> tested.contains(key));
    rivals.add(use);
    all.add(use);
    if (rivals.stream().anyMatch(rival -> !rival.name().equals(name))) {
      rivals.forEach(FieldUse::bindExactly);
    }
    return new Node.Select(container, name, use);
  }

  /** Notes that an expression asks whether a field is there. */
  void markTested(Node container, String name) {
    tested.add(keyOf(container, name));
  }

  private static String keyOf(Node container, String name) {
    String outer = container instanceof Node.Input ? "" : container.path() + ".";
    return outer + Field.bindingName(name);
  }

  private static String pathOf(Node container, String name, boolean hidden) {
    if (hidden) {
      return "not shown, as a variable was filled in (if that is text, write '${VAR}')";
    }
    String outer = container.path();
    return outer == null ? name : outer + "." + name;
  }
}
