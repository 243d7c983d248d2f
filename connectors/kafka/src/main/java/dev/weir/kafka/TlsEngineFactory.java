package dev.weir.kafka;

import static java.util.Objects.requireNonNull;

import dev.weir.api.net.ClientTls;
import java.security.KeyStore;
import java.util.Map;
import java.util.Set;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.SSLParameters;
import org.apache.kafka.common.security.auth.SslEngineFactory;
import org.jspecify.annotations.Nullable;

/**
 * Makes the Kafka client use the {@code tls} setting, so that its files are read by the same rules
 * as every other connector's. Public only because the Kafka client instantiates it.
 */
public final class TlsEngineFactory implements SslEngineFactory {
  private static final String CONTEXT = "weir.tls.context";

  private @Nullable SSLContext context;

  /** Reads the setting's files, and adds the properties that turn TLS on. */
  static void addTo(Map<String, Object> properties, ClientTls tls) {
    boolean usesSasl = properties.keySet().stream().anyMatch(name -> name.startsWith("sasl."));
    properties.putIfAbsent("security.protocol", usesSasl ? "SASL_SSL" : "SSL");
    properties.put("ssl.engine.factory.class", TlsEngineFactory.class);
    properties.put(CONTEXT, tls.sslContext());
  }

  @Override
  public void configure(Map<String, ?> properties) {
    context = (SSLContext) properties.get(CONTEXT);
  }

  @Override
  public SSLEngine createClientSslEngine(String host, int port, String endpointIdentification) {
    SSLEngine engine = requireNonNull(context).createSSLEngine(host, port);
    engine.setUseClientMode(true);
    SSLParameters parameters = engine.getSSLParameters();
    parameters.setEndpointIdentificationAlgorithm("HTTPS");
    engine.setSSLParameters(parameters);
    return engine;
  }

  // Only a broker calls the remaining methods, other than close.

  @Override
  public SSLEngine createServerSslEngine(String host, int port) {
    throw new UnsupportedOperationException("This factory serves clients only");
  }

  @Override
  public boolean shouldBeRebuilt(Map<String, Object> properties) {
    return false;
  }

  @Override
  public Set<String> reconfigurableConfigs() {
    return Set.of();
  }

  @Override
  public @Nullable KeyStore keystore() {
    return null;
  }

  @Override
  public @Nullable KeyStore truststore() {
    return null;
  }

  @Override
  public void close() {}
}
