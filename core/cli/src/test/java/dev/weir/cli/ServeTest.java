package dev.weir.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.testservers.TestCertificate;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The commands that serve the API, with those that call it. */
final class ServeTest extends ServeFixture {
  private static final String PIPELINE =
      """
      source: { file: { path: in.jsonl, follow: true } }
      sink: { file: { path: out.jsonl } }
      """;

  private Path folder;

  @BeforeEach
  void writePipeline() throws IOException {
    folder = workspace.write("pipelines/orders.yaml", PIPELINE).getParent();
    workspace.write("pipelines/in.jsonl", "{\"id\":1}\n");
  }

  @Test
  @Tag("safe-output")
  void statusStopAndStartFindTheGeneratedToken() throws IOException {
    workspace.write("pipelines/broken.yaml", PIPELINE + "stesp: []\n");
    workspace.write(
        "pipelines/lost.yaml",
        PIPELINE.replace("in.jsonl, follow: true", "no.jsonl").replace("out", "o"));
    Path config = workspace.write("pipelines/weir.yaml", "verbose: false\n");
    launch(false, "serve", folder, ANY_PORT, "--config", config);
    Path token = workspace.directory.resolve("data/.api-token");

    eventually(
        () ->
            workspace
                .weir("status")
                .exits(0)
                .out()
                .matches("(?s).*lost +failed.*orders +running +\\w+ +1 .*"));
    assertThat(workspace.weir("status").out())
        .contains("ago: route.topic.not_found", "Not running", "Did you mean steps?")
        .doesNotContain("weir.yaml");
    assertThat(workspace.weir("stop", "orders").exits(0).out()).isEqualTo("orders is stopped\n");
    assertThat(workspace.weir("status", "orders").exits(0).out()).containsPattern("sink +1 +1 +0");
    assertThat(workspace.weir("start", "orders", "--json").exits(0).lastJson())
        .containsEntry("status", "running");
    assertThat(workspace.weir("start", "lost").exits(66).err())
        .contains("ERROR route.topic.not_found");
    assertThat(workspace.weir("stop", "order").exits(66).err()).contains("Did you mean orders?");

    assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(token)))
        .isEqualTo("rw-------");
    assertThat(log.toString()).contains(token.toString()).doesNotContain(Files.readString(token));
    workspace.environment.put("WEIR_API_TOKEN", "a-guess");
    workspace.weir("status").exits(77);
  }

  @Test
  void runServesTheSameApiAndEndsWhenItIsStopped() throws Exception {
    workspace.environment.put("WEIR_API_TOKEN", "a+b/c");
    launch(true, "run", folder.resolve("orders.yaml"), ANY_PORT);

    eventually(() -> log.toString().contains("/#token=a%2Bb%2Fc"));
    assertThat(workspace.weir("start", "orders").exits(0).out()).isEqualTo("orders is running\n");
    assertThat(workspace.weir("stop", "orders").exits(0).out()).isEqualTo("orders is stopped\n");

    assertThat(exitCode.get()).isZero();
    assertThat(workspace.files()).doesNotContain("data/.api-token", "data/orders/stopped");
    assertThat(workspace.weir("status").exits(69).err()).contains("weir serve is running");
  }

  @Test
  void tlsAndTokenComeFromTheGlobalFile() throws IOException {
    TestCertificate certificate = TestCertificate.create(workspace.directory);
    Path pem = certificate.pem();
    Path key = certificate.keyPem();
    workspace.write("secret", "first\n");
    Path config =
        workspace.write(
            "weir.yaml",
            """
            api:
              token: ${file:secret}
              tls: { cert_file: server.pem, key_file: server.key, client_ca_file: server.pem }
            """);
    workspace.environment.put("WEIR_CONFIG", config.toString());
    launch(false, "serve", folder, ANY_PORT);
    Object[] status = {"status", "--ca-file", pem, "--cert-file", pem, "--key-file", key};

    assertThat(workspace.environment.get("WEIR_URL")).startsWith("https:");
    assertThat(workspace.weir(status).exits(0).out()).contains("orders");
    assertThat(workspace.weir("status").exits(77).err()).contains("not trusted");
    workspace.weir("status", "--ca-file", pem).exits(69);

    workspace.environment.put("WEIR_API_TOKEN", "second");
    workspace.weir(status).exits(77);
    workspace.write("secret", "second\n");
    workspace.weir(status).exits(0);
  }

  @Test
  void wrongSettingsStartNothing() throws IOException {
    Path empty = workspace.write("empty", "\n");

    assertThat(workspace.weir("serve", empty, ANY_PORT).exits(78).err()).contains("not a folder");
    assertThat(workspace.weir("serve", folder, ANY_PORT, "--token-file", empty).exits(78).err())
        .contains("api.token");
    assertThat(workspace.weir("serve", folder, ANY_PORT, "--tls-cert", empty).exits(78).err())
        .contains("--tls-key");
    assertThat(workspace.weir("status", "--url", "127.0.0.1:1").exits(78).err()).contains("--url");
    assertThat(workspace.files()).doesNotContain("data/orders");
  }
}
