package dev.weir.replay.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.api.Test;

final class IdTableTest {
  private final IdTable table = new IdTable();

  @Test
  void findsEveryIdAfterGrowing() {
    table.grow(1_000);
    for (int entry = 0; entry < 1_000; entry++) {
      assertThat(table.setId(entry, id(entry))).isEqualTo(IdTable.NONE);
      table.makeLatest(entry);
    }

    for (int entry = 0; entry < 1_000; entry++) {
      assertThat(table.find(id(entry))).isEqualTo(entry);
      assertThat(table.id(entry)).isEqualTo(id(entry));
    }
    assertThat(table.find(id(1_000))).isEqualTo(IdTable.NONE);
  }

  @Test
  void anIdKeepsItsEntryUntilAnotherIsMadeLatest() {
    table.grow(2);
    table.setId(0, id(7));
    table.makeLatest(0);

    assertThat(table.setId(1, id(7))).isZero();
    assertThat(table.find(id(7))).isZero();
    table.makeLatest(1);
    assertThat(table.find(id(7))).isOne();
  }

  @Test
  void malformedIdIsNotFoundAndCannotBeStored() {
    table.grow(1);

    assertThat(table.find("nonsense")).isEqualTo(IdTable.NONE);
    assertThatThrownBy(() -> table.setId(0, "g".repeat(24))).hasMessageContaining("hexadecimal");
  }

  static String id(int number) {
    return "%024x".formatted(number);
  }
}
