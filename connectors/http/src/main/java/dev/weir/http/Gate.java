package dev.weir.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.api.Secret;
import dev.weir.api.Settings;
import dev.weir.api.error.Errors;
import java.security.MessageDigest;
import java.util.Locale;
import java.util.concurrent.TimeUnit;
import org.eclipse.jetty.http.HttpFields;
import org.eclipse.jetty.http.HttpHeader;
import org.eclipse.jetty.http.HttpStatus;
import org.eclipse.jetty.server.Request;
import org.jspecify.annotations.Nullable;

/** Decides by its headers alone whether a request's body is worth reading. Thread-safe. */
final class Gate {
  private static final String BEARER = "Bearer ";
  private static final long TOKEN_TRUST_NANOS = TimeUnit.SECONDS.toNanos(1);

  private final HttpSourceSettings settings;
  private final String format;
  private volatile byte[] token = {};
  private volatile long revealedAtNanos = System.nanoTime();

  Gate(HttpSourceSettings settings, String format) {
    this.settings = settings;
    this.format = format;
    if (settings.token() != null) {
      token = bytesOf(settings.token());
      Settings.require(token.length > 0, "token", "must not be empty");
    }
  }

  /** Null lets the request in. One without the token learns nothing else. */
  @Nullable Refusal refusalOf(Request request) {
    HttpFields headers = request.getHeaders();
    Secret secret = settings.token();
    if (secret != null && !holdsToken(headers.get(HttpHeader.AUTHORIZATION), secret)) {
      return new Refusal(Errors.CREDENTIALS_INVALID.because("needs Authorization: Bearer TOKEN"));
    }
    // Any page can make its visitor's browser post to a private address, but only with this header.
    if (secret == null && headers.contains(HttpHeader.ORIGIN)) {
      return new Refusal(
          Errors.PERMISSION_DENIED.because("web pages may not post without a token"));
    }
    if (settings.path() != null && !settings.path().equals(request.getHttpURI().getDecodedPath())) {
      return unsupported(HttpStatus.NOT_FOUND_404, "nothing is served at this path");
    }
    if (!request.getMethod().equals("POST")) {
      return unsupported(HttpStatus.METHOD_NOT_ALLOWED_405, "records come by POST");
    }
    if (request.getLength() > settings.maxBodySize()) {
      return new Refusal(Bodies.tooLarge(settings));
    }
    return refusalOfContent(headers);
  }

  private @Nullable Refusal refusalOfContent(HttpFields headers) {
    String coding = headers.get(HttpHeader.CONTENT_ENCODING);
    if (coding != null && !coding.equalsIgnoreCase("identity") && !Bodies.isGzip(headers)) {
      return unsupported(HttpStatus.UNSUPPORTED_MEDIA_TYPE_415, "the only compression is gzip");
    }
    return namesAnotherFormat(headers.get(HttpHeader.CONTENT_TYPE))
        ? unsupported(HttpStatus.UNSUPPORTED_MEDIA_TYPE_415, "the body must be " + format)
        : null;
  }

  /** A vague type passes, as does the form type that curl sends unless it is told otherwise. */
  private boolean namesAnotherFormat(@Nullable String contentType) {
    String type = contentType == null ? "" : contentType.toLowerCase(Locale.ROOT);
    return type.startsWith("multipart/")
        || switch (format) {
          case "json" -> type.contains("csv") || type.contains("tab-separated");
          case "csv", "tsv" -> type.contains("json");
          default -> false;
        };
  }

  private boolean holdsToken(@Nullable String authorization, Secret secret) {
    return authorization != null
        && authorization.regionMatches(true, 0, BEARER, 0, BEARER.length())
        && MessageDigest.isEqual(
            authorization.substring(BEARER.length()).strip().getBytes(UTF_8), currentToken(secret));
  }

  /** Follows a token that is rotated. While its file is being replaced, the last one holds. */
  private byte[] currentToken(Secret secret) {
    long nowNanos = System.nanoTime();
    if (nowNanos - revealedAtNanos > TOKEN_TRUST_NANOS) {
      revealedAtNanos = nowNanos;
      try {
        byte[] revealed = bytesOf(secret);
        token = revealed.length == 0 ? token : revealed;
      } catch (RuntimeException _) {
        // It is tried again in a moment.
      }
    }
    return token;
  }

  private static byte[] bytesOf(Secret secret) {
    return secret.reveal().strip().getBytes(UTF_8);
  }

  private static Refusal unsupported(int status, String reason) {
    return new Refusal(status, Errors.REQUEST_UNSUPPORTED.because(reason));
  }
}
