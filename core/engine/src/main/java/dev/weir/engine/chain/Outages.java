package dev.weir.engine.chain;

import static java.util.Map.entry;

import dev.weir.api.error.ErrorDescriptor;
import dev.weir.api.error.Errors;
import dev.weir.api.error.FailureClass;
import dev.weir.api.error.WeirException;
import java.net.SocketException;
import java.net.SocketTimeoutException;
import java.net.UnknownHostException;
import java.net.http.HttpConnectTimeoutException;
import java.net.http.HttpTimeoutException;
import java.nio.channels.InterruptedByTimeoutException;
import java.nio.channels.UnresolvedAddressException;
import java.sql.SQLException;
import java.sql.SQLNonTransientConnectionException;
import java.sql.SQLRecoverableException;
import java.sql.SQLTimeoutException;
import java.sql.SQLTransientConnectionException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/** Recognises an outage in what a user's code has thrown. */
final class Outages {
  private static final int MAX_CAUSES = 20;

  /** The class of SQLSTATE codes for a connection that has failed. */
  private static final String SQL_CONNECTION_CLASS = "08";

  /** Subclasses come first. A {@code ConnectException} is a {@code SocketException}. */
  private static final List<Map.Entry<Class<?>, ErrorDescriptor>> CODES =
      List.of(
          entry(SocketException.class, Errors.CONNECTION_FAILED),
          entry(UnknownHostException.class, Errors.CONNECTION_FAILED),
          entry(UnresolvedAddressException.class, Errors.CONNECTION_FAILED),
          entry(SQLTransientConnectionException.class, Errors.CONNECTION_FAILED),
          entry(SQLNonTransientConnectionException.class, Errors.CONNECTION_FAILED),
          entry(SQLRecoverableException.class, Errors.CONNECTION_FAILED),
          entry(HttpConnectTimeoutException.class, Errors.CONNECTION_TIMEOUT),
          entry(HttpTimeoutException.class, Errors.RESPONSE_TIMEOUT),
          entry(SocketTimeoutException.class, Errors.RESPONSE_TIMEOUT),
          entry(InterruptedByTimeoutException.class, Errors.RESPONSE_TIMEOUT),
          entry(SQLTimeoutException.class, Errors.RESPONSE_TIMEOUT),
          entry(TimeoutException.class, Errors.RESPONSE_TIMEOUT));

  private Outages() {}

  /**
   * The retryable failure that an exception or one of its causes stands for, or null. The outermost
   * that is known decides, so a user can wrap a timeout in a record error.
   */
  static @Nullable WeirException behind(Throwable thrown) {
    Throwable link = thrown;
    for (int depth = 0; link != null && depth < MAX_CAUSES; depth++, link = link.getCause()) {
      if (link instanceof WeirException coded) {
        return coded.failureClass() == FailureClass.RETRYABLE ? coded : null;
      }
      ErrorDescriptor code = codeOf(link);
      if (code != null) {
        return code.causedBy(link);
      }
    }
    return null;
  }

  private static @Nullable ErrorDescriptor codeOf(Throwable thrown) {
    for (Map.Entry<Class<?>, ErrorDescriptor> known : CODES) {
      if (known.getKey().isInstance(thrown)) {
        return known.getValue();
      }
    }
    String state = thrown instanceof SQLException sql ? sql.getSQLState() : null;
    return state != null && state.startsWith(SQL_CONNECTION_CLASS)
        ? Errors.CONNECTION_FAILED
        : null;
  }
}
