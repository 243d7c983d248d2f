package dev.weir.http;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.api.net.ClientTls;
import dev.weir.api.net.ServerTls;
import dev.weir.testservers.TestCertificate;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyPairGenerator;
import java.util.Arrays;
import java.util.Base64;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The PEM files of the shared TLS settings. */
final class TlsFilesTest {
  /** In the PKCS #8 of a key on P-384, what comes before the SEC 1 form. */
  private static final int WRAPPER_BYTES = 25;

  @TempDir static Path directory;

  private static TestCertificate certificate;

  @BeforeAll
  static void create() {
    certificate = TestCertificate.create(directory);
  }

  @Test
  void oneFileMayHoldTheCertificateAndAKeyInTheOlderForm() throws Exception {
    String text = Files.readString(certificate.keyPem()).replaceAll("-----.*-----", "");
    byte[] pkcs8 = Base64.getMimeDecoder().decode(text);
    byte[] bare = Arrays.copyOfRange(pkcs8, WRAPPER_BYTES, pkcs8.length);
    Path both = write(Files.readString(certificate.pem()) + pem("EC PRIVATE KEY", bare));

    assertThat(new ServerTls(both, both).keyManagers().getKeyManagers()).hasSize(1);
  }

  @Test
  void aKeyThatCannotServeIsRefusedAtOnce() throws Exception {
    byte[] other = KeyPairGenerator.getInstance("EC").generateKeyPair().getPrivate().getEncoded();
    Path stranger = write(pem("PRIVATE KEY", other));
    Path encrypted = write(pem("ENCRYPTED PRIVATE KEY", other));

    assertThatThrownBy(new ServerTls(certificate.pem(), stranger)::sslContext)
        .hasMessageContainingAll("key_file", "must be the key of");
    assertThatThrownBy(new ServerTls(certificate.pem(), encrypted)::sslContext)
        .hasMessageContainingAll("key_file", "not encrypted");
  }

  @Test
  void aFileWithNoCertificateIsNamed() {
    for (Path file : new Path[] {certificate.keyStore(), directory.resolve("absent.pem")}) {
      assertThatThrownBy(ClientTls.trusting(file)::sslContext)
          .hasMessageContainingAll("core.configuration.invalid", "ca_file", file.toString());
    }
  }

  private static String pem(String label, byte[] content) {
    return "-----BEGIN %s-----\n%s\n-----END %s-----\n"
        .formatted(label, Base64.getMimeEncoder().encodeToString(content), label);
  }

  private static Path write(String text) throws Exception {
    return Files.writeString(Files.createTempFile(directory, "tls", ".pem"), text);
  }
}
