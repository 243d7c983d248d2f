package dev.weir.http;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.Pipeline;
import dev.weir.RunningPipeline;
import dev.weir.api.error.WeirException;
import dev.weir.api.type.Row;
import dev.weir.json.Json;
import dev.weir.testkit.ScriptedSink;
import dev.weir.testservers.OtherVersion;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.function.Function;
import org.eclipse.jetty.util.Jetty;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** An application's own dependencies may choose another Jetty than Weir's. */
final class JettyVersionsIT {
  @ParameterizedTest
  @CsvSource({"12.0.21, status 200", "11.0.26, needs Jetty 12"})
  @SuppressWarnings("unchecked")
  void theSourceWorksWithTheJettyOfSpringBoot35AndRefusesAnOlderOneAtStart(
      String version, String outcome, @TempDir Path data) throws Exception {
    try (URLClassLoader loader =
        OtherVersion.of("org.eclipse.jetty:jetty-server:" + version, "jetty-")) {
      var service =
          (Function<Path, String>)
              loader.loadClass(Service.class.getName()).getConstructor().newInstance();

      assertThat(service.apply(data)).startsWith(version).contains(outcome);
    }
  }

  /** Gives Jetty's version, and the answer to one request or else the failure to start. */
  public static final class Service implements Function<Path, String> {
    @Override
    public String apply(Path data) {
      Client client = new Client();
      Pipeline<Row> pipeline =
          Pipeline.named("in")
              .from(new HttpSource(client.settings().build()), Json.lines(Row.class))
              .to(new ScriptedSink(), Row.class)
              .dataDirectory(data);
      WeirException refusal = pipeline.check().failure();
      if (refusal != null) {
        return Jetty.VERSION + " " + refusal.getMessage();
      }
      try (RunningPipeline _ = Client.start(pipeline)) {
        return Jetty.VERSION + " status " + client.post("{\"id\":1}").status();
      }
    }
  }
}
