package dev.weir.clickhouse;

import dev.weir.api.Settings;
import dev.weir.api.error.ErrorField;
import dev.weir.api.error.Errors;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.security.cert.CertificateFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLSocketFactory;
import javax.net.ssl.TrustManagerFactory;

/** Which servers to trust over TLS. */
final class Trust {
  private Trust() {}

  /** Sockets that trust the certificates of a PEM file, and no others. */
  static SSLSocketFactory only(Path caFile) {
    try (InputStream in = Files.newInputStream(caFile)) {
      KeyStore store = KeyStore.getInstance(KeyStore.getDefaultType());
      store.load(null, null);
      for (Certificate certificate :
          CertificateFactory.getInstance("X.509").generateCertificates(in)) {
        store.setCertificateEntry("ca" + store.size(), certificate);
      }
      Settings.require(store.size() > 0, "ca_file", "holds no certificate");
      TrustManagerFactory trust =
          TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
      trust.init(store);
      SSLContext context = SSLContext.getInstance("TLS");
      context.init(null, trust.getTrustManagers(), null);
      return context.getSocketFactory();
    } catch (IOException | GeneralSecurityException e) {
      throw Errors.CONFIGURATION_INVALID
          .causedBy(e)
          .with(ErrorField.SETTING, "ca_file")
          .with(ErrorField.FILE, caFile)
          .with(ErrorField.REASON, "must be a readable file of PEM certificates");
    }
  }
}
