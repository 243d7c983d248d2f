package dev.weir.yaml;

import static java.util.Objects.requireNonNull;

import dev.weir.toolkit.text.Nearest;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The source, format or sink that a section names, with its settings: {@code csv: { header: false
 * }}, or just {@code csv}.
 */
record Choice(String name, Node settings) {

  /**
   * The choice that a node makes, or null if it has a problem.
   *
   * @param kind what is chosen, such as "sink"
   * @param siblings other keys that the node may have, which the caller reads
   */
  static @Nullable Choice of(
      Node node, String kind, Collection<String> names, List<String> siblings, Problems problems) {
    if (node instanceof Node.Scalar scalar && !node.isNull()) {
      if (names.contains(scalar.text())) {
        return new Choice(scalar.text(), Node.Scalar.nothing(node.location().key(scalar.text())));
      }
      problems.unknown(node.location(), kind, scalar.text(), names);
      return null;
    }
    List<String> keys = new ArrayList<>(names);
    keys.addAll(siblings);
    Map<String, Node> entries = new SettingsBinder(problems).entries(node, keys);
    if (entries == null) {
      return null;
    }
    List<Choice> chosen =
        entries.entrySet().stream()
            .filter(entry -> names.contains(entry.getKey()))
            .map(entry -> new Choice(entry.getKey(), entry.getValue()))
            .toList();
    boolean hasUnknownKey =
        node instanceof Node.Mapping mapping && mapping.entries().size() > entries.size();
    if (chosen.isEmpty() && !hasUnknownKey) {
      problems.missing(node.location(), "names no " + kind, Nearest.offer(names));
    } else if (chosen.size() > 1) {
      problems.invalid(
          chosen.get(1).settings.location(),
          "there is already a " + kind + " here: " + chosen.getFirst().name,
          "Keep one of them, or correct the indentation.");
    }
    return chosen.size() == 1 ? chosen.getFirst() : null;
  }

  <F> F in(Map<String, F> factories) {
    return requireNonNull(factories.get(name));
  }
}
