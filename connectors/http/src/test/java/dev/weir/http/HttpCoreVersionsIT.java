package dev.weir.http;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.Pipeline;
import dev.weir.RunningPipeline;
import dev.weir.api.type.Row;
import dev.weir.json.Json;
import dev.weir.testkit.ScriptedSink;
import dev.weir.testservers.OtherVersion;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.function.Function;
import org.apache.hc.core5.util.VersionInfo;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** An application's own dependencies may choose an older HttpCore than Weir's. */
final class HttpCoreVersionsIT {
  @ParameterizedTest
  @ValueSource(strings = {"5.1.3", "5.3.6"})
  @SuppressWarnings("unchecked")
  void theSourceWorksWithAnOlderHttpCore(String version, @TempDir Path data) throws Exception {
    try (URLClassLoader loader =
        OtherVersion.of("org.apache.httpcomponents.core5:httpcore5:" + version, "httpcore5-")) {
      var service =
          (Function<Path, String>)
              loader.loadClass(Service.class.getName()).getConstructor().newInstance();

      assertThat(service.apply(data)).isEqualTo(version + " status 200");
    }
  }

  /** Returns HttpCore's version, and the status of one request. */
  public static final class Service implements Function<Path, String> {
    @Override
    public String apply(Path data) {
      Client client = new Client();
      Pipeline<Row> pipeline =
          Pipeline.named("in")
              .from(new HttpSource(client.settings().build()), Json.lines(Row.class))
              .to(new ScriptedSink(), Row.class)
              .dataDirectory(data);
      String version =
          VersionInfo.loadVersionInfo("org.apache.hc.core5", getClass().getClassLoader())
              .getRelease();
      try (RunningPipeline _ = Client.start(pipeline)) {
        return version + " status " + client.post("{\"id\":1}").status();
      }
    }
  }
}
