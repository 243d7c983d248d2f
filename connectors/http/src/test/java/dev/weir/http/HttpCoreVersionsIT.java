package dev.weir.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.Pipeline;
import dev.weir.RunningPipeline;
import dev.weir.api.net.ClientTls;
import dev.weir.api.type.Row;
import dev.weir.json.Json;
import dev.weir.testkit.ScriptedSink;
import dev.weir.testservers.OtherVersion;
import dev.weir.toolkit.net.BlockingHttpClient;
import dev.weir.toolkit.net.HttpCall;
import java.net.URI;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.time.Duration;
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
  void theServerAndTheClientWorkWithAnOlderHttpCore(String version, @TempDir Path data)
      throws Exception {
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
      HttpSourceSettings settings = new Client().settings().build();
      Pipeline<Row> pipeline =
          Pipeline.named("in")
              .from(new HttpSource(settings), Json.lines(Row.class))
              .to(new ScriptedSink(), Row.class)
              .dataDirectory(data);
      String version =
          VersionInfo.loadVersionInfo("org.apache.hc.core5", getClass().getClassLoader())
              .getRelease();
      Duration timeout = Duration.ofMinutes(1);
      try (RunningPipeline _ = Client.start(pipeline);
          var http = new BlockingHttpClient(ClientTls.DEFAULT, timeout, 1 << 10)) {
        HttpCall call =
            HttpCall.post(URI.create("http://" + settings.listen()))
                .header("Authorization", "Bearer " + settings.token().reveal())
                .body("application/json", "{\"id\":1}".getBytes(UTF_8));
        return version + " status " + http.send(call, timeout).status();
      }
    }
  }
}
