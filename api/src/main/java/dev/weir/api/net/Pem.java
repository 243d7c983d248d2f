package dev.weir.api.net;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.weir.api.error.ErrorField;
import dev.weir.api.error.Errors;
import dev.weir.api.error.WeirException;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.PrivateKey;
import java.security.PublicKey;
import java.security.cert.Certificate;
import java.security.cert.CertificateFactory;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;
import org.jspecify.annotations.Nullable;

/** Reads PEM files into key and trust managers. One file may hold both key and certificates. */
final class Pem {
  private static final Pattern BLOCK =
      Pattern.compile("-----BEGIN ([A-Z0-9 ]+)-----([A-Za-z0-9+/=\\s]+)-----END \\1-----");
  private static final String CERTIFICATES = "must be a readable file of PEM certificates";
  private static final String KEY = "must be a readable PEM private key that is not encrypted";

  /** The key stores exist only in memory, but the API requires a password. */
  private static final char[] NO_PASSWORD = {};

  private Pem() {}

  static SSLContext context(@Nullable KeyManagerFactory keys, @Nullable TrustManagerFactory trust) {
    try {
      SSLContext context = SSLContext.getInstance("TLS");
      context.init(
          keys == null ? null : keys.getKeyManagers(),
          trust == null ? null : trust.getTrustManagers(),
          null);
      return context;
    } catch (GeneralSecurityException e) {
      throw Errors.INTERNAL_FAILURE.causedBy(e);
    }
  }

  static TrustManagerFactory trustManagers(Path file, String setting) {
    try {
      KeyStore store = emptyStore();
      for (Certificate certificate : certificates(file, setting)) {
        store.setCertificateEntry("ca" + store.size(), certificate);
      }
      TrustManagerFactory trust =
          TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
      trust.init(store);
      return trust;
    } catch (IOException | GeneralSecurityException e) {
      throw invalid(file, setting, CERTIFICATES, e);
    }
  }

  static KeyManagerFactory keyManagers(Path certFile, Path keyFile) {
    Certificate[] chain = certificates(certFile, "cert_file").toArray(Certificate[]::new);
    try {
      KeyStore store = emptyStore();
      store.setKeyEntry("key", privateKey(keyFile, chain[0].getPublicKey()), NO_PASSWORD, chain);
      KeyManagerFactory keys =
          KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
      keys.init(store, NO_PASSWORD);
      return keys;
    } catch (IOException | GeneralSecurityException e) {
      throw invalid(certFile, "cert_file", "must hold a certificate, then its issuers in order", e);
    }
  }

  private static List<Certificate> certificates(Path file, String setting) {
    List<Certificate> all = new ArrayList<>();
    try {
      CertificateFactory factory = CertificateFactory.getInstance("X.509");
      for (Matcher block = blocks(file); block.find(); ) {
        if (block.group(1).endsWith("CERTIFICATE")) {
          all.add(factory.generateCertificate(new ByteArrayInputStream(content(block))));
        }
      }
    } catch (IOException | GeneralSecurityException | IllegalArgumentException e) {
      throw invalid(file, setting, CERTIFICATES, e);
    }
    if (all.isEmpty()) {
      throw invalid(file, setting, CERTIFICATES, null);
    }
    return all;
  }

  private static PrivateKey privateKey(Path file, PublicKey publicKey) {
    try {
      for (Matcher block = blocks(file); block.find(); ) {
        byte[] pkcs8 =
            switch (block.group(1)) {
              case "PRIVATE KEY" -> content(block);
              case "RSA PRIVATE KEY", "EC PRIVATE KEY" ->
                  PrivateKeys.pkcs8(content(block), publicKey);
              default -> null;
            };
        if (pkcs8 != null) {
          return PrivateKeys.of(pkcs8, publicKey);
        }
      }
    } catch (IOException | IllegalArgumentException e) {
      throw invalid(file, "key_file", KEY, e);
    } catch (GeneralSecurityException e) {
      throw invalid(file, "key_file", "must be the key of the first certificate in cert_file", e);
    }
    throw invalid(file, "key_file", KEY, null);
  }

  private static Matcher blocks(Path file) throws IOException {
    return BLOCK.matcher(Files.readString(file, ISO_8859_1));
  }

  private static byte[] content(Matcher block) {
    return Base64.getMimeDecoder().decode(block.group(2));
  }

  private static KeyStore emptyStore() throws IOException, GeneralSecurityException {
    KeyStore store = KeyStore.getInstance("PKCS12");
    store.load(null, null);
    return store;
  }

  private static WeirException invalid(
      Path file, String setting, String rule, @Nullable Exception cause) {
    return Errors.CONFIGURATION_INVALID
        .because(rule)
        .with(ErrorField.SETTING, setting)
        .with(ErrorField.FILE, file)
        .with(ErrorField.DETAIL, cause == null ? null : cause.getClass().getName());
  }
}
