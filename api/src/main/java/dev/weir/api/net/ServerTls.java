package dev.weir.api.net;

import dev.weir.api.Settings;
import dev.weir.api.config.Setting;
import java.nio.file.Path;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;
import org.jspecify.annotations.Nullable;

/**
 * How a server proves who it is, and which clients it lets in: a listener's {@code tls} setting.
 *
 * <p>Each method reads the files again. A file that cannot be used is a {@code
 * core.configuration.invalid}.
 */
public record ServerTls(
    @Setting("The server's PEM certificate, followed by its chain.") Path certFile,
    @Setting("The PEM private key of cert_file, not encrypted.") Path keyFile,
    @Setting(
            "PEM certificates. If set, each client must present a certificate that one of them has signed.")
        @Nullable Path clientCaFile) {

  public ServerTls {
    Settings.required(certFile, "cert_file");
    Settings.required(keyFile, "key_file");
  }

  /** Asks clients for no certificate. */
  public ServerTls(Path certFile, Path keyFile) {
    this(certFile, keyFile, null);
  }

  /** An {@link SSLContext} cannot require a client certificate, so the server must do that. */
  public boolean needsClientCertificate() {
    return clientCaFile != null;
  }

  public SSLContext sslContext() {
    return Pem.context(keyManagers(), trustManagers());
  }

  public KeyManagerFactory keyManagers() {
    return Pem.keyManagers(certFile, keyFile);
  }

  /** Null unless {@link #needsClientCertificate}. */
  public @Nullable TrustManagerFactory trustManagers() {
    return clientCaFile == null ? null : Pem.trustManagers(clientCaFile, "client_ca_file");
  }
}
