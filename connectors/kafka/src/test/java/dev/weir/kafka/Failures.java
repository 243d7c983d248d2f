package dev.weir.kafka;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.weir.api.error.ErrorDescriptor;
import dev.weir.api.error.WeirException;
import org.junit.jupiter.api.function.Executable;

final class Failures {
  private Failures() {}

  /** Asserts that the action fails with this code. */
  static WeirException failureOf(ErrorDescriptor expected, Executable action) {
    WeirException failure = assertThrows(WeirException.class, action);
    assertThat(failure.code()).as(failure.render(true)).isEqualTo(expected.code());
    return failure;
  }
}
