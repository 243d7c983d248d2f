package dev.weir.fuzz;

import static dev.weir.testservers.ApacheAvro.comparable;

import dev.weir.api.error.WeirException;
import dev.weir.api.type.Row;
import dev.weir.binding.Binder;
import dev.weir.replay.store.StoredTargets;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;

/** Checks that an input gives a value, or a {@code WeirException} with an expected code. */
public final class Oracle {
  public static final String RECORD = "record.";
  public static final String SCHEMA = "core.schema.mismatch";
  public static final String CONFIGURATION = "core.configuration.";
  public static final String PROTOCOL = "protocol.";
  public static final String STATE = "storage.state.corrupted";

  private final List<WeirException> refusals = new ArrayList<>();

  /** Something that reads input. */
  public interface Action<T> {
    T get() throws IOException;
  }

  /** Returns the result, or null if the action fails with a code that has one of these prefixes. */
  public <T> T attempt(Action<T> action, String... codes) throws IOException {
    try {
      return action.get();
    } catch (WeirException refusal) {
      requireCode(refusal, codes);
      refusals.add(refusal);
      return null;
    }
  }

  List<WeirException> refusals() {
    return refusals;
  }

  public static void requireSame(Object actual, Object expected) {
    if (!Objects.equals(comparable(actual), comparable(expected))) {
      throw new AssertionError(comparable(actual) + " should be " + comparable(expected));
    }
  }

  /**
   * Checks that the value can be stored in an error record and read back, since any record may fail
   * later.
   */
  public static void requireStorable(Object value) {
    StoredTargets.writeAndRead(Row.of("current", Binder.plainValue(value)));
  }

  private static void requireCode(WeirException refusal, String... codes) {
    if (Arrays.stream(codes).noneMatch(refusal.code()::startsWith)) {
      throw refusal;
    }
    for (Throwable other : refusal.getSuppressed()) {
      requireCode((WeirException) other, codes);
    }
  }
}
