package dev.weir.binding.conversion;

import dev.weir.api.error.ErrorField;
import dev.weir.api.error.Errors;
import dev.weir.api.error.WeirException;
import dev.weir.api.type.Field;
import dev.weir.api.type.FieldNames;
import dev.weir.api.type.Type;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Binds field names to each other: exactly first, and then by {@link Field#bindingName}. */
public final class Names {
  private Names() {}

  public static List<String> of(Type.Struct struct) {
    return struct.fields().stream().map(Field::name).toList();
  }

  /**
   * For each wanted name, the index of the offered one that it binds to, or -1. No name binds
   * twice. Ambiguity is {@link Errors#SCHEMA_MISMATCH}.
   */
  public static int[] match(List<String> wanted, List<String> offered) {
    Map<String, Integer> unbound = new HashMap<>();
    for (int i = 0; i < offered.size(); i++) {
      unbound.put(offered.get(i), i);
    }
    int[] matches = new int[wanted.size()];
    for (int i = 0; i < matches.length; i++) {
      Integer exact = unbound.remove(wanted.get(i));
      matches[i] = exact == null ? -1 : exact;
    }
    if (unbound.isEmpty() || offered.size() - unbound.size() == matches.length) {
      return matches;
    }
    Map<String, List<Integer>> similar = new HashMap<>();
    unbound.forEach(
        (name, index) ->
            similar.computeIfAbsent(Field.bindingName(name), _ -> new ArrayList<>()).add(index));
    Map<Integer, String> taken = new HashMap<>();
    for (int i = 0; i < matches.length; i++) {
      String name = wanted.get(i);
      List<Integer> candidates = matches[i] < 0 ? similar.get(Field.bindingName(name)) : null;
      if (candidates == null) {
        continue;
      }
      matches[i] = candidates.getFirst();
      if (candidates.size() > 1) {
        throw ambiguous(name, offered.get(matches[i]), offered.get(candidates.get(1)));
      }
      String earlier = taken.put(matches[i], name);
      if (earlier != null) {
        throw ambiguous(offered.get(matches[i]), earlier, name);
      }
    }
    return matches;
  }

  /** As {@link #match}, for one name. It is fast unless the name is ambiguous. */
  public static int find(String wanted, FieldNames offered) {
    int bound = offered.boundTo(wanted);
    return bound >= 0 || offered.allBoundTo(wanted).length == 0
        ? bound
        : match(List.of(wanted), offered.asList())[0];
  }

  /**
   * As {@link #match}, for a row's fields. One that has no column is a record error, unless it is
   * dropped.
   */
  public static int[] matchColumns(
      List<String> columns, List<String> fields, boolean dropsUnknown) {
    int[] sources = match(columns, fields);
    int[] uses = invert(sources, fields.size());
    for (int i = 0; i < uses.length && !dropsUnknown; i++) {
      if (uses[i] < 0) {
        throw Errors.FIELD_UNKNOWN.because("no column has this name").withinKey(fields.get(i));
      }
    }
    return sources;
  }

  /** The inverse of {@link #match}: for each offered name, the wanted one's index, or -1. */
  public static int[] invert(int[] matches, int offered) {
    int[] inverse = new int[offered];
    Arrays.fill(inverse, -1);
    for (int i = 0; i < matches.length; i++) {
      if (matches[i] >= 0) {
        inverse[matches[i]] = i;
      }
    }
    return inverse;
  }

  private static WeirException ambiguous(String name, String first, String second) {
    return Errors.SCHEMA_MISMATCH
        .because("the name is ambiguous: it matches both " + first + " and " + second)
        .with(ErrorField.REMEDY, "Spell it exactly like one of them.")
        .within(name);
  }
}
