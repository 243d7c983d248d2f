package dev.weir.yaml;

import dev.weir.api.Secret;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A part of a YAML file, with its aliases expanded and its {@code ${...}} filled in. */
public sealed interface Node {
  Location location();

  /** The value of a mapping's key. Null if there is no such key, or this is no mapping. */
  default @Nullable Node get(String key) {
    return this instanceof Mapping mapping ? mapping.entries().get(key) : null;
  }

  /** Whether this is nothing at all, or an unquoted {@code null} or {@code ~}. */
  default boolean isNull() {
    return this instanceof Scalar scalar
        && scalar.plain()
        && (scalar.text().isEmpty() || scalar.text().equals("null") || scalar.text().equals("~"));
  }

  /**
   * A single value. It is text until a setting gives it a type.
   *
   * @param text may hold a secret, so messages never quote it
   * @param plain whether it has no quotes and no {@code ${...}}
   * @param filledIn whether a part of the text comes from a variable or a file
   * @param secret the same text, but with each {@code ${file:...}} read again at each use
   */
  record Scalar(Location location, String text, boolean plain, boolean filledIn, Secret secret)
      implements Node {
    static Scalar of(Location location, String text, boolean plain) {
      return new Scalar(location, text, plain, false, Secret.of(text));
    }

    /** An empty value, which stands for a key that is left out. */
    static Scalar nothing(Location location) {
      return of(location, "", true);
    }

    @Override
    public String toString() {
      return "a value at " + location;
    }
  }

  /** A list. */
  record Sequence(Location location, List<Node> items) implements Node {}

  /** Keys and their values, in the file's order. */
  record Mapping(Location location, Map<String, Node> entries) implements Node {}
}
