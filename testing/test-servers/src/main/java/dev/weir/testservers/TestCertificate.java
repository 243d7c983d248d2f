package dev.weir.testservers;

import static dev.weir.testservers.Commands.unchecked;

import java.nio.file.Files;
import java.nio.file.Path;
import java.security.Key;
import java.security.KeyStore;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;

/**
 * A self-signed certificate for {@code localhost} and 127.0.0.1.
 *
 * @param keyStore a PKCS #12 file with key and certificate, which also serves as a trust store
 * @param pem the certificate alone
 */
public record TestCertificate(Path keyStore, Path pem) {
  /** The password of the key store and its key. */
  public static final String PASSWORD = "weir-test";

  /** Makes a new key and writes both files into a folder. */
  public static TestCertificate create(Path directory) {
    return create(directory, "san=dns:localhost,ip:" + Ports.HOST);
  }

  /** Makes a certificate that is not valid for this machine's names, which a client must refuse. */
  public static TestCertificate createForAnotherHost(Path directory) {
    return create(directory, "san=dns:other.invalid");
  }

  private static TestCertificate create(Path directory, String names) {
    TestCertificate files = in(directory);
    files.keytool("-genkeypair", "-keyalg", "EC", "-dname", "CN=localhost", "-ext", names);
    files.keytool("-exportcert", "-rfc", "-file", files.pem.toString());
    return files;
  }

  static TestCertificate in(Path directory) {
    Path folder = directory.toAbsolutePath();
    return new TestCertificate(folder.resolve("server.p12"), folder.resolve("server.pem"));
  }

  /** Writes the private key as a PKCS #8 PEM file beside the certificate, and returns its path. */
  public Path keyPem() {
    return unchecked(
        () -> {
          KeyStore store = KeyStore.getInstance(keyStore.toFile(), PASSWORD.toCharArray());
          Key key = store.getKey(store.aliases().nextElement(), PASSWORD.toCharArray());
          String text =
              Base64.getMimeEncoder(64, new byte[] {'\n'}).encodeToString(key.getEncoded());
          return Files.writeString(
              pem.resolveSibling("server.key"),
              "-----BEGIN PRIVATE KEY-----\n" + text + "\n-----END PRIVATE KEY-----\n");
        });
  }

  /** A context that presents this certificate and trusts no other, for servers and clients. */
  public SSLContext sslContext() {
    return unchecked(
        () -> {
          KeyStore store = KeyStore.getInstance(keyStore.toFile(), PASSWORD.toCharArray());
          KeyManagerFactory keys = KeyManagerFactory.getInstance("PKIX");
          keys.init(store, PASSWORD.toCharArray());
          TrustManagerFactory trust = TrustManagerFactory.getInstance("PKIX");
          trust.init(store);
          SSLContext context = SSLContext.getInstance("TLS");
          context.init(keys.getKeyManagers(), trust.getTrustManagers(), null);
          return context;
        });
  }

  private void keytool(String... arguments) {
    List<String> command = new ArrayList<>(List.of(Commands.jdkTool("keytool")));
    command.addAll(List.of(arguments));
    command.addAll(List.of("-keystore", keyStore.toString(), "-storepass", PASSWORD));
    Commands.run(Path.of("."), command);
  }
}
