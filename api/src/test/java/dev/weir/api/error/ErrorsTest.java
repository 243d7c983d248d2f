package dev.weir.api.error;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

final class ErrorsTest {

  @Test
  void aLackOfMemoryIsNotTakenForABug() {
    assertThat(Errors.INTERNAL_FAILURE.wrap(new OutOfMemoryError()).descriptor())
        .isEqualTo(Errors.MEMORY_EXHAUSTED);
    assertThat(Errors.CONNECTION_FAILED.causedBy(new OutOfMemoryError()).descriptor())
        .isEqualTo(Errors.CONNECTION_FAILED);
  }

  @Test
  @Tag("safe-output")
  void eachAudienceSeesItsOwnFields() {
    ErrorField password = new ErrorField("password", ErrorField.Visibility.SECRET, 100);
    WeirException failure =
        Errors.CONNECTION_FAILED
            .declaring(password)
            .causedBy(new IOException("row (1, 'Ada')"))
            .with(password, "hunter2")
            .with(ErrorField.SERVER, "db:8123\nERROR forged");

    assertThat(failure.render(false))
        .isEqualTo(
            """
            ERROR transport.connection.failed: The server is not available
              server: db:8123 ERROR forged
              Check that it is running and healthy, and its address.\
            """);
    assertThat(failure.render(true))
        .contains("java.io.IOException", "password: <redacted>")
        .doesNotContain("Ada", "hunter2");
    assertThat(failure.getMessage()).doesNotContain("IOException", "Ada", "hunter2");
    assertThat(failure.explain(ErrorField.Visibility.RECORD_CONTENT))
        .contains("Ada")
        .doesNotContain("hunter2");
  }

  @Test
  void wrappingKeepsTheMostSpecificDescriptorAndDetails() {
    WeirException inner =
        Errors.VALUE_INVALID
            .because("too big")
            .within("value")
            .with(ErrorField.VALUE, "9".repeat(999));

    WeirException outer =
        Errors.INTERNAL_FAILURE.wrap(inner).within("events").with(ErrorField.REASON, "vague");

    assertThat(outer.code()).isEqualTo("record.value.invalid");
    assertThat(outer.field(ErrorField.FIELD)).isEqualTo("events.value");
    assertThat(outer.field(ErrorField.REASON)).isEqualTo("too big");
    assertThat(outer.field(ErrorField.VALUE)).hasSize(203);
  }
}
