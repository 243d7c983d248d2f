package dev.weir.replay.run;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.api.type.Row;
import java.util.List;
import org.junit.jupiter.api.Test;

final class ElementDigestsTest {
  private static final List<Integer> FIRST = List.of(0, 1);
  private static final List<Integer> SECOND = List.of(0, 2);

  private final ElementDigests before = order("ann", "a", "b");

  @Test
  void changeOfOneElementIsItsOwn() {
    ElementDigests after = order("ann", "a", "c");

    assertThat(after.changesFrom(before)).containsExactly(SECOND);
    assertThat(after.hasOwnChange(SECOND, before)).isTrue();
  }

  @Test
  void changeThatAllElementsInheritIsNotTheirOwn() {
    ElementDigests after = order("bob", "a", "b");

    assertThat(after.changesFrom(before)).containsExactlyInAnyOrder(FIRST, SECOND);
    assertThat(after.hasOwnChange(FIRST, before)).isFalse();
  }

  @Test
  void removedElementIsAChangeOfItsOwn() {
    ElementDigests after = order("ann", "a");

    assertThat(after.reaches(SECOND)).isTrue();
    assertThat(after.has(SECOND)).isFalse();
    assertThat(after.hasOwnChange(SECOND, before)).isTrue();
  }

  private static ElementDigests order(String customer, String... items) {
    ElementDigests digests = new ElementDigests();
    for (int i = 0; i < items.length; i++) {
      digests.add(List.of(0, i + 1), Row.of("customer", customer, "item", items[i]));
    }
    return digests;
  }
}
