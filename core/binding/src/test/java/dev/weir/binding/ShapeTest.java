package dev.weir.binding;

import static dev.weir.api.error.Errors.CONFIGURATION_INVALID;
import static dev.weir.binding.Failures.assertFails;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.api.type.Row;
import dev.weir.api.type.Type;
import java.nio.file.Path;
import java.time.DayOfWeek;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.NullUnmarked;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

/** This package is null-marked, and so are the records here unless they say otherwise. */
final class ShapeTest {
  record Marked(
      String a,
      @Nullable String b,
      List<@Nullable Integer> c,
      Optional<Instant> d,
      byte @Nullable [] e) {}

  @NullUnmarked
  record Unmarked(int a, String b, Map<String, ? extends List<UUID>> c) {}

  record Tree(List<Tree> children) {}

  record Broken(int value) {
    @Override
    public int value() {
      throw new AssertionError();
    }
  }

  @Test
  void referencesTakeNullUnlessTheirScopeIsNullMarked() {
    assertThat(Shape.of(Marked.class).struct())
        .hasToString("struct<a: text, b: text?, c: list<int32?>, d?: instant(9), e: bytes?>");
    assertThat(Shape.of(Unmarked.class).struct())
        .hasToString("struct<a: int32, b: text?, c: map<text, list<uuid?>?>?>");
  }

  @Test
  void aRowIsOpenAndARecordWithinItselfIsAny() {
    assertThat(Shape.of(Row.class).struct()).isEqualTo(Type.Struct.OPEN);
    assertThat(Shape.of(Tree.class).struct()).hasToString("struct<children: list<any>>");
  }

  @Test
  void whatNoTypeHoldsIsRefusedWithItsPath() {
    record Inner(Thread thread) {}
    record Outer(List<Inner> inner) {}
    record Box<T>(T value) {}
    assertFails(CONFIGURATION_INVALID, null, () -> Shape.of(String.class));
    assertFails(CONFIGURATION_INVALID, "inner.thread", () -> Shape.of(Outer.class));
    assertFails(CONFIGURATION_INVALID, "value", () -> Shape.of(Box.class));
  }

  @Test
  void anyValueHasAPlainForm() {
    List<Object> values = new ArrayList<>();
    Collections.addAll(
        values,
        1,
        null,
        DayOfWeek.MONDAY,
        Path.of("text"),
        new Tree(List.of()),
        new Broken(0),
        values);
    assertThat(Binder.plainValue(Map.of('k', values)))
        .isEqualTo(
            Map.of(
                "k",
                Arrays.asList(
                    1L,
                    null,
                    "MONDAY",
                    "text",
                    Row.of("children", List.of()),
                    "<" + Broken.class.getName() + ">",
                    "...")));
  }

  @Test
  void aPlainFormIsCutWhereItNestsTooDeep() {
    Object deep = "core";
    for (int i = 0; i < 100_000; i++) {
      deep = List.of(deep);
    }
    assertThat(Binder.plainValue(deep)).hasToString("[".repeat(100) + "..." + "]".repeat(100));
  }
}
