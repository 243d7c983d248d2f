package dev.weir.engine.chain;

import dev.weir.api.error.ErrorDescriptor;
import dev.weir.api.error.Errors;
import dev.weir.api.error.FailureClass;
import dev.weir.api.error.WeirException;
import dev.weir.toolkit.net.NetworkFailure;
import java.sql.SQLException;
import java.sql.SQLNonTransientConnectionException;
import java.sql.SQLRecoverableException;
import java.sql.SQLTimeoutException;
import java.sql.SQLTransientConnectionException;
import java.util.Iterator;
import org.jspecify.annotations.Nullable;

/** Recognises an outage in an exception from a user's code, such as a refused connection. */
final class OutageClassifier {

  private OutageClassifier() {}

  /**
   * The retryable failure that an exception or one of its causes stands for, or null. The outermost
   * known exception decides, so a user can wrap a timeout in a record error.
   */
  static @Nullable WeirException outageBehind(Throwable thrown) {
    // Each record that fails in a step comes here, and walking the causes is slow.
    if (thrown instanceof WeirException coded) {
      return ifRetryable(coded);
    }
    for (Iterator<Throwable> causes = NetworkFailure.causes(thrown).iterator();
        causes.hasNext(); ) {
      Throwable cause = causes.next();
      if (cause instanceof WeirException coded) {
        return ifRetryable(coded);
      }
      ErrorDescriptor code = codeOf(cause);
      if (code != null) {
        return code.causedBy(cause);
      }
    }
    return null;
  }

  private static @Nullable WeirException ifRetryable(WeirException failure) {
    return failure.failureClass() == FailureClass.RETRYABLE ? failure : null;
  }

  private static @Nullable ErrorDescriptor codeOf(Throwable cause) {
    return switch (cause) {
      case SQLTransientConnectionException _,
          SQLNonTransientConnectionException _,
          SQLRecoverableException _ ->
          Errors.CONNECTION_FAILED;
      case SQLTimeoutException _ -> Errors.RESPONSE_TIMEOUT;
      // SQLSTATE class 08 is a connection that has failed.
      case SQLException sql when String.valueOf(sql.getSQLState()).startsWith("08") ->
          Errors.CONNECTION_FAILED;
      // A failure of TLS is more likely a wrong setting than an outage.
      default ->
          NetworkFailure.of(cause)
              .filter(failure -> !failure.isTls())
              .map(NetworkFailure::descriptor)
              .orElse(null);
    };
  }
}
