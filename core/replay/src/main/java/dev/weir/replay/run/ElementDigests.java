package dev.weir.replay.run;

import static java.util.Objects.requireNonNull;

import dev.weir.api.type.Row;
import dev.weir.binding.Binder;
import dev.weir.engine.errors.ErrorIds;
import dev.weir.json.Json;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The elements of one payload, by their paths: the records that decoding and the fan-outs made of
 * it. Only a digest of each field is kept.
 */
final class ElementDigests {
  private final Map<List<Integer>, Map<String, String>> byPath = new HashMap<>();

  private final Map<List<Integer>, Map<String, String>> firstChildren = new HashMap<>();

  /** For each parent's path, the fields whose values differ among its children. */
  private final Map<List<Integer>, Set<String>> varying = new HashMap<>();

  void add(List<Integer> path, Object record) {
    Object value = Binder.plainValue(record);
    Map<String, String> fields = new HashMap<>();
    (value instanceof Row row ? row : Row.of("", value))
        .forEach((name, field) -> fields.put(name, ErrorIds.digest(Json.text(field))));
    byPath.put(path, fields);
    Map<String, String> first = firstChildren.computeIfAbsent(parentOf(path), _ -> fields);
    varying
        .computeIfAbsent(parentOf(path), _ -> new HashSet<>())
        .addAll(differences(first, fields));
  }

  /** True if the payload reached the fan-out that emits this path. */
  boolean reaches(List<Integer> path) {
    return firstChildren.containsKey(parentOf(path));
  }

  boolean has(List<Integer> path) {
    return byPath.containsKey(path);
  }

  /** The paths at which the two payloads have different records, or only one has a record. */
  Set<List<Integer>> changesFrom(ElementDigests before) {
    return Stream.concat(byPath.keySet().stream(), before.byPath.keySet().stream())
        .filter(path -> !Objects.equals(byPath.get(path), before.byPath.get(path)))
        .collect(Collectors.toSet());
  }

  /** True if the element has changed in a field that is not inherited from its parent. */
  boolean hasOwnChange(List<Integer> path, ElementDigests before) {
    Map<String, String> now = byPath.get(path);
    Map<String, String> then = before.byPath.get(path);
    return now == null
        || then == null
        || differences(then, now).stream()
            .anyMatch(name -> varies(path, name) || before.varies(path, name));
  }

  private boolean varies(List<Integer> path, String field) {
    return requireNonNull(varying.get(parentOf(path))).contains(field);
  }

  private static List<String> differences(Map<String, String> one, Map<String, String> other) {
    return Stream.concat(one.keySet().stream(), other.keySet().stream())
        .filter(name -> !Objects.equals(one.get(name), other.get(name)))
        .toList();
  }

  private static List<Integer> parentOf(List<Integer> path) {
    return path.subList(0, path.size() - 1);
  }
}
