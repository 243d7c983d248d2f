package dev.weir.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Comparator.comparingInt;

import dev.weir.toolkit.net.HttpCall;
import java.net.URI;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/**
 * Removes a request's secrets from the text of its reply. A server that refuses a request may quote
 * it, and that text goes into error records, which others read.
 */
final class RequestSecrets {
  /** A shorter value is no secret, and would be found inside ordinary words and numbers. */
  private static final int MIN_LENGTH = 4;

  private final List<String> longestFirst;

  /**
   * @param settings name the headers that the user has set
   */
  RequestSecrets(HttpCall request, HttpSinkSettings settings) {
    Stream<String> headers =
        Stream.concat(Stream.of("Authorization"), settings.headers().keySet().stream())
            .flatMap(name -> Stream.ofNullable(request.header(name)))
            .flatMap(value -> Stream.of(value, afterFirst(' ', value)));
    longestFirst =
        Stream.of(headers, partsOf(request.uri()), passwordOf(request, settings))
            .flatMap(values -> values)
            .filter(value -> value.length() >= MIN_LENGTH)
            .sorted(comparingInt(String::length).reversed())
            .toList();
  }

  String redact(String text) {
    for (String secret : longestFirst) {
      text = text.replace(secret, "<redacted>");
    }
    return text;
  }

  private static Stream<String> partsOf(URI address) {
    Stream<String> parameters =
        Stream.of(address.getRawQuery(), address.getQuery())
            .filter(Objects::nonNull)
            .flatMap(query -> Arrays.stream(query.split("&", -1)))
            .map(parameter -> afterFirst('=', parameter));
    return Stream.concat(Stream.of(address.getRawPath(), address.getPath()), parameters);
  }

  /** Takes the password from the request, since the password's file may have changed by now. */
  private static Stream<String> passwordOf(HttpCall request, HttpSinkSettings settings) {
    return Stream.ofNullable(request.header("Authorization"))
        .filter(_ -> settings.user() != null)
        .map(basic -> new String(Base64.getDecoder().decode(afterFirst(' ', basic)), UTF_8))
        .map(pair -> afterFirst(':', pair));
  }

  private static String afterFirst(char separator, String text) {
    return text.substring(text.indexOf(separator) + 1);
  }
}
