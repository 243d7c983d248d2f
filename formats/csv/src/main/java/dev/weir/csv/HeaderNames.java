package dev.weir.csv;

import dev.weir.api.error.ErrorField;
import dev.weir.api.error.Errors;
import dev.weir.api.type.Field;
import dev.weir.toolkit.text.Nearest;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/** Turns a header's names into field names. */
final class HeaderNames {
  private HeaderNames() {}

  /** An empty name becomes {@code column_3}, and a repeated one {@code name_2}. */
  static List<String> of(List<String> written, CsvSettings settings) {
    if (!settings.columns().isEmpty()) {
      return settings.columns();
    }
    List<String> spelled =
        settings.snakeCaseNames()
            ? written.stream().map(HeaderNames::inSnakeCase).toList()
            : written;
    Set<String> reserved = new HashSet<>();
    spelled.forEach(name -> reserved.add(folded(name)));
    Map<String, Integer> uses = new HashMap<>();
    List<String> names = new ArrayList<>();
    for (String given : spelled) {
      String base = given.isEmpty() ? "column_" + (names.size() + 1) : given;
      String name;
      do {
        int use = uses.merge(folded(base), 1, Integer::sum);
        name = use == 1 ? base : base + "_" + use;
      } while (!name.equals(given) && !reserved.add(folded(name)));
      names.add(name);
    }
    return names;
  }

  /** The names, with those of typed columns spelled as the setting spells them. */
  static List<String> spelledAsTyped(List<String> names, Set<String> typed) {
    List<String> result = new ArrayList<>(names);
    for (String wanted : typed) {
      if (names.contains(wanted)) {
        continue;
      }
      List<String> free = result.stream().filter(name -> !typed.contains(name)).toList();
      List<String> matches =
          free.stream()
              .filter(name -> Field.bindingName(name).equals(Field.bindingName(wanted)))
              .toList();
      if (matches.size() != 1) {
        throw Errors.CONFIGURATION_INVALID
            .because(
                (matches.isEmpty() ? "no column is" : "several columns are") + " named " + wanted)
            .with(ErrorField.SETTING, "types")
            .with(ErrorField.REMEDY, advice(wanted, free));
      }
      result.set(result.indexOf(matches.getFirst()), wanted);
    }
    return result;
  }

  /** Does not list the names: the supposed header may be a record, whose values are private. */
  private static String advice(String wanted, List<String> names) {
    return Nearest.toField(wanted, names)
        .map(nearest -> "Did you mean " + nearest + "?")
        .orElse(
            "Name a column of the header. If the header was not found, set header_line, delimiter or columns.");
  }

  private static String inSnakeCase(String name) {
    return folded(name.replaceAll("(?<=[\\p{Ll}\\d])(?=\\p{Lu})|[^\\p{L}\\p{M}\\p{N}]+", "_"))
        .replaceAll("^_|_$", "");
  }

  /** Most databases ignore the case of names. */
  private static String folded(String name) {
    return name.toLowerCase(Locale.ROOT);
  }
}
