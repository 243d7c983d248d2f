package dev.weir.server.rest;

import dev.weir.server.supervisor.ServerErrors;
import dev.weir.toolkit.net.BlockingHttpServer;
import dev.weir.toolkit.net.HttpServerExchange;
import java.io.IOException;
import java.io.InputStream;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.webjars.WebJarVersionLocator;

/**
 * Serves the console's files to anyone, since they hold no data: those in {@code console/} beside
 * this class, and each WebJar's under {@code /lib/NAME/}.
 */
public final class StaticFiles implements BlockingHttpServer.Handler {
  /** No segment starts with a dot, so no path leaves the folder. */
  private static final Pattern PATH = Pattern.compile("(?:/\\w[\\w.-]{0,99}){1,8}\\.([a-z0-9]+)");

  private static final Pattern LIBRARY = Pattern.compile("/lib/(preact|uplot)/(.+)");

  private static final Map<String, String> CONTENT_TYPES =
      Map.of(
          "html", "text/html; charset=utf-8",
          "css", "text/css; charset=utf-8",
          "js", "text/javascript; charset=utf-8",
          "svg", "image/svg+xml");

  private final WebJarVersionLocator webJars = new WebJarVersionLocator();

  @Override
  public void handle(HttpServerExchange exchange) throws IOException {
    String asked = exchange.path();
    Matcher path = PATH.matcher(asked.equals("/") ? "/index.html" : asked);
    String contentType = path.matches() ? CONTENT_TYPES.get(path.group(1)) : null;
    try (InputStream in = contentType == null ? null : open(path.group())) {
      if (in == null || contentType == null) {
        RestApi.refuse(exchange, ServerErrors.RESOURCE_NOT_FOUND.because("there is no such file"));
      } else {
        exchange.reply(200, contentType, in.readAllBytes());
      }
    }
  }

  private @Nullable InputStream open(String path) {
    Matcher library = LIBRARY.matcher(path);
    return getClass()
        .getResourceAsStream(
            library.matches()
                ? "/" + webJars.fullPath(library.group(1), library.group(2))
                : "console" + path);
  }
}
