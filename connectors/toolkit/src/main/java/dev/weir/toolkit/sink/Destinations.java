package dev.weir.toolkit.sink;

import dev.weir.api.sink.Sink;
import java.util.HashSet;
import java.util.Locale;
import java.util.Set;

/** Makes a sink's {@link Sink#destinations()} from the addresses of its servers. */
public final class Destinations {
  private Destinations() {}

  /**
   * One name for each server: its host, port and path, without scheme, login or parameters.
   *
   * @param target what is written on each of them, such as the sink's description
   * @param addresses each a URL or {@code host:port}, whose hosts may be a list
   */
  public static Set<String> of(String target, Iterable<String> addresses) {
    Set<String> names = new HashSet<>();
    for (String address : addresses) {
      String[] hostsAndPath =
          address
              .replaceAll("[\\w:+]+://([^/?]*@)?|\\?.*", "")
              .replaceFirst("/+$", "")
              .split("/", 2);
      String path = hostsAndPath.length > 1 ? hostsAndPath[1] : "";
      for (String host : hostsAndPath[0].split("[,;]", -1)) {
        names.add(target + " on " + host.strip().toLowerCase(Locale.ROOT) + "/" + path);
      }
    }
    return Set.copyOf(names);
  }
}
