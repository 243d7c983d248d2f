package dev.weir.api.net;

import dev.weir.api.Settings;
import dev.weir.api.config.Setting;
import java.nio.file.Path;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;
import org.jspecify.annotations.Nullable;

/**
 * Which servers a client trusts, and how it proves who it is: a connector's {@code tls} setting.
 *
 * <p>Each method reads the files again, so that a reconnect picks up a renewed certificate. A file
 * that cannot be used is a {@code core.configuration.invalid}. The connector must have its client
 * library check the server's host name.
 */
public record ClientTls(
    @Setting("PEM certificates to trust, in place of the JVM's own.") @Nullable Path caFile,
    @Setting("The client's PEM certificate and its chain, for a server that asks for one.")
        @Nullable Path certFile,
    @Setting("The PEM private key of cert_file, not encrypted.") @Nullable Path keyFile) {

  /** Trusts what the JVM trusts, and presents no certificate. */
  public static final ClientTls DEFAULT = new ClientTls(null, null, null);

  public ClientTls {
    Settings.require(certFile == null || keyFile != null, "cert_file", "needs key_file too");
    Settings.require(keyFile == null || certFile != null, "key_file", "needs cert_file too");
  }

  /** Trusts the certificates of a PEM file, and no others. */
  public static ClientTls trusting(Path caFile) {
    return new ClientTls(caFile, null, null);
  }

  /** These settings with a client certificate. */
  public ClientTls presenting(Path certFile, Path keyFile) {
    return new ClientTls(caFile, certFile, keyFile);
  }

  public SSLContext sslContext() {
    return Pem.context(keyManagers(), trustManagers());
  }

  /** Null if the JVM's own trust store applies. */
  public @Nullable TrustManagerFactory trustManagers() {
    return caFile == null ? null : Pem.trustManagers(caFile, "ca_file");
  }

  /** Null if there is no client certificate. */
  public @Nullable KeyManagerFactory keyManagers() {
    return certFile == null || keyFile == null ? null : Pem.keyManagers(certFile, keyFile);
  }
}
