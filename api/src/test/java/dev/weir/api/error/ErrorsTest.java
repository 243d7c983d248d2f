package dev.weir.api.error;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

final class ErrorsTest {

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          core.configuration.parse_failed     | NEVER               | FATAL     | 78 400 BadRequest INVALID_ARGUMENT 29
          core.configuration.missing          | NEVER               | FATAL     | 78 400 BadRequest INVALID_ARGUMENT 29
          core.configuration.invalid          | NEVER               | FATAL     | 78 400 BadRequest INVALID_ARGUMENT 29
          protocol.header.invalid             | NEVER               | FATAL     | 64 400 BadRequest INVALID_ARGUMENT 29
          protocol.body.invalid               | NEVER               | FATAL     | 64 400 BadRequest INVALID_ARGUMENT 29
          protocol.request.unsupported        | NEVER               | FATAL     | 64 400 Unsupported UNIMPLEMENTED 3
          protocol.version.unsupported        | NEVER               | FATAL     | 64 400 Unsupported UNIMPLEMENTED 3
          record.decode.failed                | NEVER               | RECORD    | 65 422 BadRequest INVALID_ARGUMENT 29
          record.field.missing                | NEVER               | RECORD    | 65 422 BadRequest INVALID_ARGUMENT 29
          record.check.failed                 | NEVER               | RECORD    | 65 422 BadRequest INVALID_ARGUMENT 29
          record.value.invalid                | NEVER               | RECORD    | 65 422 BadRequest INVALID_ARGUMENT 29
          record.sink.rejected                | NEVER               | RECORD    | 65 422 BadRequest INVALID_ARGUMENT 29
          core.internal.failure               | OPERATOR_ACTION     | FATAL     | 70 500 InternalError INTERNAL 1
          transport.connection.failed         | BACKOFF             | RETRYABLE | 69 503 InternalError UNAVAILABLE 2
          route.topic.not_found               | REFRESH_ROUTE       | RETRYABLE | 66 404 TopicNotFound NOT_FOUND 17
          auth.credentials.invalid            | REFRESH_CREDENTIALS | RETRYABLE | 77 401 Unauthorized UNAUTHENTICATED 16
          auth.permission.denied              | NEVER               | FATAL     | 77 403 Forbidden PERMISSION_DENIED 16
          transport.admission.queue_saturated | BACKOFF             | RETRYABLE | 75 429 TooManyRequests RESOURCE_EXHAUSTED 2
          transport.connection.timeout        | BACKOFF             | RETRYABLE | 75 504 RequestTimeout DEADLINE_EXCEEDED 2
          transport.response.timeout          | BACKOFF             | RETRYABLE | 75 504 RequestTimeout DEADLINE_EXCEEDED 2
          controller.leadership.not_leader    | REFRESH_LEADER      | RETRYABLE | 65 409 InternalError FAILED_PRECONDITION 2007
          storage.capacity.exhausted          | OPERATOR_ACTION     | FATAL     | 65 507 InternalError RESOURCE_EXHAUSTED 1
          storage.read.failed                 | OPERATOR_ACTION     | FATAL     | 70 500 InternalError INTERNAL 1
          storage.write.failed                | OPERATOR_ACTION     | FATAL     | 70 500 InternalError INTERNAL 1
          storage.state.corrupted             | OPERATOR_ACTION     | FATAL     | 65 500 InternalError DATA_LOSS 1
          """)
  void codeKeepsItsMeaning(
      String code, RecoveryHint hint, FailureClass failureClass, String projection)
      throws IllegalAccessException {
    ErrorDescriptor descriptor = find(code);
    Projection shown = descriptor.projection();

    assertThat(descriptor.hint()).isEqualTo(hint);
    assertThat(descriptor.failureClass()).isEqualTo(failureClass);
    assertThat(
            "%d %d %s %s %d"
                .formatted(
                    shown.exitCode(),
                    shown.httpStatus(),
                    shown.grpcPayload(),
                    shown.grpcTransport(),
                    shown.rocketMqCode()))
        .isEqualTo(projection);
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
            ERROR transport.connection.failed: The server cannot be reached
              server: db:8123 ERROR forged
              Check that it is running, and its address.\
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

  private static ErrorDescriptor find(String code) throws IllegalAccessException {
    for (var constant : Errors.class.getFields()) {
      if (constant.get(null) instanceof ErrorDescriptor descriptor
          && descriptor.code().equals(code)) {
        return descriptor;
      }
    }
    throw new AssertionError("No such code: " + code);
  }
}
