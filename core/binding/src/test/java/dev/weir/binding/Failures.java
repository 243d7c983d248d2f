package dev.weir.binding;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.weir.api.error.ErrorDescriptor;
import dev.weir.api.error.ErrorField;
import dev.weir.api.error.WeirException;
import org.junit.jupiter.api.function.Executable;

/** Assertions on coded failures. */
public final class Failures {
  private Failures() {}

  public static WeirException assertFails(ErrorDescriptor code, String path, Executable action) {
    WeirException failure = assertThrows(WeirException.class, action);
    assertThat(failure.code()).as(failure.getMessage()).isEqualTo(code.code());
    assertThat(failure.field(ErrorField.FIELD)).isEqualTo(path);
    assertThat(failure.field(ErrorField.REASON)).isNotBlank();
    return failure;
  }
}
