package dev.weir.server;

import dev.weir.api.net.ServerTls;
import dev.weir.server.rest.ApiToken;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * The address, the token and the TLS settings of a server.
 *
 * @param token null to use the one in the data directory, which is made if there is none
 * @param tls null for plain HTTP
 */
public record ServerSettings(
    InetSocketAddress address,
    Path dataDirectory,
    @Nullable ApiToken token,
    @Nullable ServerTls tls) {}
