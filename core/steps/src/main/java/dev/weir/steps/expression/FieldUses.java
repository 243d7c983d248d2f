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
 * Collects the field names of one step while it is parsed. If two of them differ only in case, such
 * as {@code e} and {@code E}, they are different fields and each binds exactly. Not thread-safe.
 */
public final class FieldUses {
  private final Map<Name, List<FieldUse>> spellings = new HashMap<>();
  private final List<FieldUse> all = new ArrayList<>();

  /** The fields whose presence any step of the pipeline tests, as {@link #keyOf} gives them. */
  private final Set<String> tested;

  private record Name(Expr container, String lowerCase) {}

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
    return select(new Expr.Input(), name, hidden).use();
  }

  /** In the order in which they are written. */
  public List<FieldUse> all() {
    return List.copyOf(all);
  }

  /** Returns the same node for all reads of one field, so that generated code resolves it once. */
  Expr.Select select(Expr container, String name, boolean hidden) {
    List<FieldUse> similar =
        spellings.computeIfAbsent(
            new Name(container, name.toLowerCase(Locale.ROOT)), _ -> new ArrayList<>());
    for (FieldUse use : similar) {
      if (use.name().equals(name) && use.hidden() == hidden) {
        return new Expr.Select(container, name, use);
      }
    }
    String key = keyOf(container, name);
    FieldUse use =
        new FieldUse(name, pathOf(container, name, hidden), hidden, () -> tested.contains(key));
    similar.add(use);
    all.add(use);
    if (similar.stream().anyMatch(other -> !other.name().equals(name))) {
      similar.forEach(FieldUse::bindExactly);
    }
    return new Expr.Select(container, name, use);
  }

  /** Records that an expression tests for a field's presence. */
  void markTested(Expr container, String name) {
    tested.add(keyOf(container, name));
  }

  private static String keyOf(Expr container, String name) {
    String outer = container instanceof Expr.Input ? "" : container.path() + ".";
    return outer + Field.bindingName(name);
  }

  private static String pathOf(Expr container, String name, boolean hidden) {
    if (hidden) {
      return "not shown, as a variable was filled in (if that is text, write '${VAR}')";
    }
    String outer = container.path();
    return outer == null ? name : outer + "." + name;
  }
}
