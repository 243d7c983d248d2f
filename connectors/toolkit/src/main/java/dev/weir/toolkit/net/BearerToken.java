package dev.weir.toolkit.net;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.api.Secret;
import dev.weir.api.Settings;
import java.security.MessageDigest;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** The secret that a server's callers must send. It is read again every second. Thread-safe. */
public final class BearerToken {
  private static final String BEARER = "Bearer ";
  private static final long REFRESH_NANOS = TimeUnit.SECONDS.toNanos(1);

  private final Secret secret;
  private volatile byte[] token;
  private volatile long revealedAtNanos = System.nanoTime();

  /** {@code setting} is named in the failure if the secret is empty. */
  public BearerToken(Secret secret, String setting) {
    this.secret = secret;
    this.token = bytesOf(secret);
    Settings.require(token.length > 0, setting, "must not be empty");
  }

  /** Whether an {@code Authorization} header holds the token. Compares in constant time. */
  public boolean isIn(@Nullable String authorization) {
    return authorization != null
        && authorization.regionMatches(true, 0, BEARER, 0, BEARER.length())
        && MessageDigest.isEqual(
            authorization.substring(BEARER.length()).strip().getBytes(UTF_8), current());
  }

  /** Keeps the previous token while the secret's file is empty or cannot be read. */
  private byte[] current() {
    long nowNanos = System.nanoTime();
    if (nowNanos - revealedAtNanos > REFRESH_NANOS) {
      revealedAtNanos = nowNanos;
      try {
        byte[] revealed = bytesOf(secret);
        token = revealed.length == 0 ? token : revealed;
      } catch (RuntimeException _) {
        // The next refresh tries again.
      }
    }
    return token;
  }

  private static byte[] bytesOf(Secret secret) {
    return secret.reveal().strip().getBytes(UTF_8);
  }
}
