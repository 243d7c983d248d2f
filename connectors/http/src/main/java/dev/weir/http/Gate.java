package dev.weir.http;

import dev.weir.api.error.Errors;
import dev.weir.toolkit.net.BearerToken;
import org.eclipse.jetty.http.HttpFields;
import org.eclipse.jetty.http.HttpHeader;
import org.eclipse.jetty.http.HttpStatus;
import org.eclipse.jetty.server.Request;
import org.jspecify.annotations.Nullable;

/** Decides by its headers alone whether a request's body is worth reading. Thread-safe. */
final class Gate {

  private final HttpSourceSettings settings;
  private final Bodies bodies;
  private final @Nullable BearerToken token;

  Gate(HttpSourceSettings settings, Bodies bodies) {
    this.settings = settings;
    this.bodies = bodies;
    this.token = settings.token() == null ? null : new BearerToken(settings.token(), "token");
  }

  /** Null lets the request in. One without the token learns nothing else. */
  @Nullable Refusal refusalOf(Request request) {
    HttpFields headers = request.getHeaders();
    if (token != null && !token.isIn(headers.get(HttpHeader.AUTHORIZATION))) {
      return new Refusal(Errors.CREDENTIALS_INVALID.because("needs Authorization: Bearer TOKEN"));
    }
    // Any page can make its visitor's browser post to a private address, but only with this header.
    if (token == null && headers.contains(HttpHeader.ORIGIN)) {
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
    return bodies.takes(headers)
        ? null
        : unsupported(
            HttpStatus.UNSUPPORTED_MEDIA_TYPE_415, "this pipeline takes " + bodies.formats());
  }

  private static Refusal unsupported(int status, String reason) {
    return new Refusal(status, Errors.REQUEST_UNSUPPORTED.because(reason));
  }
}
