package dev.weir.testservers;

import static dev.weir.testservers.Commands.unchecked;
import static java.util.Objects.requireNonNull;

import java.io.File;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.stream.Stream;

/** Another version of a library than Weir's, such as an application's framework may bring. */
public final class OtherVersion {
  private OtherVersion() {}

  /**
   * Loads this JVM's class path anew, with other jars in place of those whose names have a prefix.
   *
   * @param artifact {@code group:artifact:version}, which is or depends on each of those jars
   */
  public static URLClassLoader of(String artifact, String prefix) {
    Path home =
        Cache.install(
            artifact.substring(artifact.indexOf(':') + 1).replace(':', '-'),
            folder -> Maven.copyWithDependencies(folder, artifact));
    Stream<File> others = Stream.of(requireNonNull(home.toFile().listFiles()));
    Stream<File> own =
        Stream.of(System.getProperty("java.class.path").split(File.pathSeparator)).map(File::new);
    URL[] path =
        Stream.concat(
                others.filter(jar -> jar.getName().startsWith(prefix)),
                own.filter(entry -> !entry.getName().startsWith(prefix)))
            .map(entry -> unchecked(() -> entry.toURI().toURL()))
            .toArray(URL[]::new);
    return new URLClassLoader(path, ClassLoader.getPlatformClassLoader());
  }
}
