package dev.weir.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * The real launchers, in a small checkout and archive. Maven and the JDK only say how they were
 * called.
 */
final class LauncherTest {
  private static final String MAVEN =
      """
      #!/usr/bin/env bash
      echo build >>"$CALLS"
      cat >/dev/null
      mkdir -p core/cli/target
      touch core/cli/target/weir-cli.jar core/cli/target/library.jar
      printf %s "$PWD/core/cli/target/library.jar" >core/cli/target/dependencies
      """;

  private static final String JAVA =
      """
      #!/usr/bin/env bash
      if [[ $* == *AOTCacheOutput*AotTraining ]]; then
        echo train | tee -a "$CALLS"
        [[ -z $CANNOT_TRAIN ]] && mkdir native && touch weir.aot
      elif [[ -n $SHOW_ENCODING ]]; then
        locale charmap 2>&1
      else
        printf '%s\\n' "$$" "$PWD" "$(cat)" "$@"
      fi
      """;

  private Workspace workspace;
  private ProcessBuilder launcher;

  @BeforeEach
  void makeCheckout(@TempDir Path directory) throws IOException {
    workspace = new Workspace(directory.toRealPath());
    for (String name :
        List.of("scripts/lib/java.sh", "scripts/lib/jdk.sh", "scripts/lib/launch.sh")) {
      workspace.write("check out/" + name, Files.readString(Workspace.CHECKOUT.resolve(name)));
    }
    workspace.write("check out/cli/src/main/Main.java", "");
    Path weir = script("check out/weir", Files.readString(Workspace.CHECKOUT.resolve("weir")));
    script("check out/mvnw", MAVEN);
    script("jdk/bin/java", JAVA);
    script("jdk/bin/javac", "");
    workspace.write("jdk/release", "JAVA_VERSION=\"25\"\n");

    Path link = Files.createSymbolicLink(workspace.directory.resolve("link"), weir);
    launcher =
        new ProcessBuilder(link.toString(), "run", "my file.yaml")
            .directory(workspace.directory.toFile())
            .redirectInput(workspace.write("input", "records").toFile())
            .redirectError(ProcessBuilder.Redirect.DISCARD);
    launcher.environment().keySet().removeIf(name -> name.contains("JAVA"));
    launcher.environment().put("JAVA_HOME", workspace.directory.resolve("jdk").toString());
    launcher.environment().put("CALLS", workspace.directory.resolve("calls").toString());
  }

  @Test
  void jvmTakesOverTheProcessWithItsDirectoryInputAndArguments() throws Exception {
    Process process = launcher.start();

    assertThat(outputOf(process))
        .startsWith(Long.toString(process.pid()), workspace.directory.toString(), "records")
        .endsWith("dev.weir.cli.Weir", "run", "my file.yaml")
        .contains("-XX:+UseParallelGC")
        .anyMatch(option -> option.startsWith("-XX:AOTCache="));
  }

  @Test
  void firstRunsAtOnceShareOneBuild() throws Exception {
    for (Process process : List.of(launcher.start(), launcher.start())) {
      outputOf(process);
    }

    assertThat(calls()).containsExactly("build", "train");
  }

  @Test
  void changedSourceBuildsAgainButAPipelinesOutputDoesNot() throws Exception {
    FileTime later = FileTime.from(Instant.now().plusSeconds(60));
    outputOf(launcher.start());

    Path output = workspace.write("check out/examples/quickstart/orders.db", "");
    Files.setLastModifiedTime(output.getParent(), later);
    outputOf(launcher.start());
    assertThat(calls()).containsExactly("build", "train");

    Files.setLastModifiedTime(
        workspace.directory.resolve("check out/cli/src/main/Main.java"), later);
    outputOf(launcher.start());
    assertThat(calls()).containsExactly("build", "train", "build", "train");
  }

  @Test
  void anotherJdkTrainsAgain() throws Exception {
    outputOf(launcher.start());
    workspace.write("jdk/release", "JAVA_VERSION=\"26\"\n");
    outputOf(launcher.start());

    assertThat(calls()).containsExactly("build", "train", "train");
  }

  @Test
  void failedTrainingIsSilentAndNotRepeated() throws Exception {
    launcher.environment().put("CANNOT_TRAIN", "1");

    assertThat(outputOf(launcher.start())).noneMatch(line -> line.matches("train|.*AOTCache.*"));
    outputOf(launcher.start());
    assertThat(calls()).containsExactly("build", "train");
  }

  @Test
  void javaOptionsMayChooseTheCollectorAndClassSharing() throws Exception {
    launcher.environment().put("JAVA_OPTS", "-XX:+UseZGC -Xshare:off");

    assertThat(outputOf(launcher.start()))
        .contains("-XX:+UseZGC", "-Xshare:off")
        .noneMatch(option -> option.startsWith("-XX:AOTCache="))
        .doesNotContain("-XX:+UseParallelGC");
  }

  @Test
  void pluginsFollowWeirsOwnJarsAndNeedNoTraining() throws Exception {
    outputOf(launcher.start());
    Path usual = workspace.write("check out/plugins/my sink.jar", "");
    Path named = workspace.write("elsewhere/other.jar", "");
    assertThat(outputOf(launcher.start())).anyMatch(line -> line.endsWith("library.jar:" + usual));

    launcher.environment().put("WEIR_PLUGINS", named.getParent().toString());
    assertThat(outputOf(launcher.start())).anyMatch(line -> line.endsWith("library.jar:" + named));
    assertThat(calls()).containsExactly("build", "train");

    launcher.environment().put("WEIR_PLUGINS", named.toString());
    assertThat(launcher.start().waitFor()).isEqualTo(78);
  }

  @Test
  void archiveNeedsNoCompilerAndTrainsOnceForItsJars() throws Exception {
    Path home = unpackArchive();
    Files.delete(workspace.directory.resolve("jdk/bin/javac"));

    outputOf(launcher.start());
    assertThat(outputOf(launcher.start()))
        .contains("-XX:AOTCache=" + home + "/cache/weir.aot", home + "/lib/a.jar")
        .contains("-Dorg.sqlite.lib.path=" + home + "/cache/native")
        .endsWith("run", "my file.yaml");
    assertThat(calls()).containsExactly("train");

    Files.setLastModifiedTime(home.resolve("lib/a.jar"), FileTime.fromMillis(0));
    outputOf(launcher.start());
    assertThat(calls()).containsExactly("train", "train");
    assertThat(home.resolve("cache/weir.aot")).exists();
  }

  @Test
  void archiveThatCannotTakeTheCacheUsesTheUsersFolder() throws Exception {
    // Permissions would not stop root.
    Files.createFile(unpackArchive().resolve("cache"));
    Path caches = workspace.directory.resolve("my caches");
    launcher.environment().put("XDG_CACHE_HOME", caches.toString());

    outputOf(launcher.start());
    assertThat(outputOf(launcher.start()))
        .anyMatch(line -> line.startsWith("-XX:AOTCache=" + caches));
    assertThat(calls()).containsExactly("train");
  }

  @Test
  void bothLaunchersGiveJavaUtf8WhereTheLocaleIsUnsetOrNotInstalled() throws Exception {
    launcher.environment().put("SHOW_ENCODING", "1");
    launcher.environment().keySet().removeIf(name -> name.matches("LANG|LC_.*"));
    assertThat(outputOf(launcher.start())).containsExactly("UTF-8");

    unpackArchive();
    assertThat(outputOf(launcher.start())).containsExactly("UTF-8");
    launcher.environment().put("LANG", "xx_XX.UTF-8");
    assertThat(outputOf(launcher.start())).containsExactly("UTF-8");
    launcher.environment().put("LC_ALL", "POSIX");
    assertThat(outputOf(launcher.start())).containsExactly("UTF-8");
  }

  /** Gives the checkout's folder what an archive has, and points the link at its launcher. */
  private Path unpackArchive() throws IOException {
    Path home = workspace.directory.resolve("check out");
    Files.move(home.resolve("scripts/lib"), home.resolve("libexec"));
    workspace.write("check out/lib/a.jar", "");
    Path link = workspace.directory.resolve("link");
    Files.delete(link);
    Files.createSymbolicLink(
        link, script("check out/bin/weir", Files.readString(Path.of("src/archive/weir"))));
    return home;
  }

  private Path script(String name, String content) throws IOException {
    Path file = workspace.write(name, content);
    assertThat(file.toFile().setExecutable(true)).isTrue();
    return file;
  }

  private List<String> calls() throws IOException {
    return Files.readAllLines(workspace.directory.resolve("calls"));
  }

  private static List<String> outputOf(Process process) throws Exception {
    String output = new String(process.getInputStream().readAllBytes(), UTF_8);
    assertThat(process.waitFor()).isZero();
    return output.lines().toList();
  }
}
