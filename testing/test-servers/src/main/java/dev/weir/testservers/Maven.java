package dev.weir.testservers;

import static dev.weir.testservers.Commands.unchecked;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;
import java.util.stream.Stream;

/** Fetches servers through Maven, so that the user's mirrors and local repository apply. */
final class Maven {
  private static final String PLUGIN = "org.apache.maven.plugins:maven-dependency-plugin:3.11.0:";

  private Maven() {}

  /** Copies each {@code group:artifact:version}, with all that it needs, into a folder. */
  static void copyWithDependencies(Path directory, String... artifacts) {
    StringBuilder pom =
        new StringBuilder(
            """
            <project><modelVersion>4.0.0</modelVersion>
            <groupId>dev.weir</groupId><artifactId>server</artifactId><version>1</version>
            <dependencies>
            """);
    for (String artifact : artifacts) {
      pom.append(
          artifact.replaceFirst(
              "(.+):(.+):(.+)",
              "<dependency><groupId>$1</groupId><artifactId>$2</artifactId>"
                  + "<version>$3</version></dependency>"));
    }
    pom.append("</dependencies></project>");
    unchecked(() -> Files.writeString(directory.resolve("pom.xml"), pom));
    run(directory, "copy-dependencies", "-DincludeScope=runtime");
  }

  /** Copies {@code group:artifact:version} alone into a folder. */
  static void copy(Path directory, String artifact) {
    run(directory, "copy", "-Dartifact=" + artifact);
  }

  /** Unpacks the archive {@code group:artifact:version:type:classifier} into a folder. */
  static void unpack(Path directory, String artifact) {
    run(directory, "unpack", "-Dartifact=" + artifact);
  }

  private static void run(Path directory, String goal, String option) {
    Commands.run(
        directory,
        executable(),
        "-B",
        "-q",
        PLUGIN + goal,
        option,
        "-DoutputDirectory=" + directory);
  }

  /** The wrapper of the enclosing project, or else the machine's own Maven. */
  private static String executable() {
    return Stream.iterate(Path.of("").toAbsolutePath(), Objects::nonNull, Path::getParent)
        .map(directory -> directory.resolve("mvnw"))
        .filter(Files::isExecutable)
        .map(Path::toString)
        .findFirst()
        .orElse("mvn");
  }
}
