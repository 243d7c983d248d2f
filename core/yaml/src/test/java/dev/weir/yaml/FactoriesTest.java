package dev.weir.yaml;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.api.factory.FactoryContext;
import dev.weir.api.factory.NoSettings;
import dev.weir.api.factory.SinkFactory;
import dev.weir.api.sink.Sink;
import dev.weir.testkit.ScriptedSink;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

final class FactoriesTest {
  @TempDir Path jar;

  @Test
  void aJarOfOthersAddsItsKey() throws IOException {
    assertThat(loadWith(Ledger.class.getName()).sinks).containsKeys("ledger", "file");
  }

  @Test
  void aJarCannotTakeAnothersKey() {
    assertThatThrownBy(() -> loadWith(Usurper.class.getName()))
        .hasMessageContainingAll("core.configuration.invalid", "Usurper both have the key file");
  }

  @Test
  void aFactoryThatCannotBeLoadedIsNamed() {
    assertThatThrownBy(() -> loadWith("com.example.Missing"))
        .hasMessageContainingAll("core.configuration.invalid", "com.example.Missing");
  }

  @Test
  void aJarOfAnEarlierReleaseIsNamed() throws IOException {
    Path old = jar.resolve("old.jar");
    try (JarOutputStream out = new JarOutputStream(Files.newOutputStream(old))) {
      out.putNextEntry(new JarEntry("META-INF/services/dev.weir.api.config." + "SinkFactory"));
    }
    URL[] classPath = {old.toUri().toURL()};

    try (URLClassLoader loader = new URLClassLoader(classPath, getClass().getClassLoader())) {
      assertThatThrownBy(() -> new Factories(loader))
          .hasMessageContainingAll(
              "core.configuration.invalid", "old.jar was built for an earlier");
    }
  }

  private Factories loadWith(String factory) throws IOException {
    Path services = Files.createDirectories(jar.resolve("META-INF/services"));
    Files.writeString(services.resolve(SinkFactory.class.getName()), factory);
    URL[] classPath = {jar.toUri().toURL()};
    try (URLClassLoader loader = new URLClassLoader(classPath, getClass().getClassLoader())) {
      return new Factories(loader);
    }
  }

  public static class Ledger implements SinkFactory<Record> {
    @Override
    public String name() {
      return "ledger";
    }

    @Override
    public Class<Record> settingsType() {
      return Record.class;
    }

    @Override
    public Object newSettings(Object[] components) {
      return new NoSettings();
    }

    @Override
    public Sink create(Record settings, FactoryContext context) {
      return new ScriptedSink();
    }
  }

  public static final class Usurper extends Ledger {
    @Override
    public String name() {
      return "file";
    }
  }
}
