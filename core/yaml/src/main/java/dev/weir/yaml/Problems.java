package dev.weir.yaml;

import dev.weir.api.error.ErrorField;
import dev.weir.api.error.Errors;
import dev.weir.api.error.WeirException;
import dev.weir.toolkit.text.Nearest;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Collects the problems of a file, so that the user sees them all at once. */
public final class Problems {
  private final List<Problem> found = new ArrayList<>();
  private final Set<String> messages = new HashSet<>();
  private final Set<Location> unusable = new HashSet<>();

  private record Problem(int line, WeirException failure) {}

  /** Adds a failure, pointing at {@code location}. A duplicate is dropped. */
  public void add(Location location, WeirException failure) {
    WeirException located = location.locate(failure);
    if (isUsable(location) && messages.add(located.getMessage())) {
      found.add(new Problem(location.line(), located));
    }
  }

  /** Adds {@code core.configuration.invalid}. */
  public void invalid(Location location, String reason, @Nullable String remedy) {
    add(location, Errors.CONFIGURATION_INVALID.because(reason).with(ErrorField.REMEDY, remedy));
  }

  /** Adds {@code core.configuration.missing}. */
  public void missing(Location location, String reason, @Nullable String remedy) {
    add(location, Errors.CONFIGURATION_MISSING.because(reason).with(ErrorField.REMEDY, remedy));
  }

  /** Reports a name that is not known, with the nearest that is. {@code kind} is such as "key". */
  public void unknown(Location location, String kind, String name, Collection<String> known) {
    invalid(location, "there is no such " + kind, Nearest.advice(name, known));
  }

  /**
   * Runs code that was configured by {@code node}. If it fails, the failure is added at the key
   * that its {@link ErrorField#SETTING} names, or else at the node, and the result is null.
   */
  public <T> @Nullable T attempt(Node node, Supplier<@Nullable T> action) {
    try {
      return action.get();
    } catch (WeirException e) {
      add(locationOf(node, e), e);
      return null;
    }
  }

  public boolean isEmpty() {
    return found.isEmpty();
  }

  /** The problems, by line. */
  public List<WeirException> list() {
    return found.stream()
        .sorted(Comparator.comparingInt(Problem::line))
        .map(Problem::failure)
        .toList();
  }

  /** Throws the first problem, with the others as its suppressed exceptions. */
  public void throwIfAny() {
    if (!isEmpty()) {
      List<WeirException> all = list();
      WeirException first = all.getFirst();
      if (first.getSuppressed().length == 0) {
        all.subList(1, all.size()).forEach(first::addSuppressed);
      }
      throw first;
    }
  }

  /** Marks the value here as unknown, so that no further problem is reported for it. */
  void markUnusable(Location location) {
    unusable.add(location);
  }

  boolean isUsable(Location location) {
    return unusable.isEmpty() || !unusable.contains(location);
  }

  /**
   * The location of the setting that a failure names, under {@code node}. The name may start with
   * the keys of enclosing sections, as in {@code batch.max_rows}.
   */
  static Location locationOf(Node node, WeirException failure) {
    String path = failure.field(ErrorField.SETTING);
    if (path == null) {
      return node.location();
    }
    while (true) {
      Node written = find(node, path);
      if (written != null) {
        return written.location();
      }
      int dot = path.indexOf('.');
      if (dot < 0) {
        boolean isSelf = ("." + node.location().setting()).endsWith("." + path);
        return isSelf ? node.location() : node.location().key(path);
      }
      path = path.substring(dot + 1);
    }
  }

  /** The node at a dotted path, or else its deepest ancestor that the file has. */
  static @Nullable Node find(Node node, String path) {
    Node whole = node.get(path);
    int dot = path.indexOf('.');
    if (whole != null || dot < 0) {
      return whole;
    }
    Node parent = node.get(path.substring(0, dot));
    return parent == null
        ? null
        : Objects.requireNonNullElse(find(parent, path.substring(dot + 1)), parent);
  }
}
