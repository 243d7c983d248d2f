package dev.weir.server.rest;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.api.Secret;
import dev.weir.api.Settings;
import dev.weir.api.error.ErrorField;
import dev.weir.api.error.Errors;
import dev.weir.toolkit.disk.Disk;
import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.security.SecureRandom;
import java.util.Base64;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The bearer token. It is read at each use, so its file can change without a restart. */
public final class ApiToken {
  private static final String SCHEME = "Bearer ";
  private static final int RANDOM_BYTES = 32;
  private static final Pattern VISIBLE_ASCII = Pattern.compile("[!-~]{1,1024}");

  private final Secret secret;

  /** Refuses a token that is empty, or that a header cannot carry. */
  public ApiToken(Secret secret) {
    this.secret = secret;
    var _ = reveal();
  }

  public static ApiToken inFile(Path file) {
    return new ApiToken(Secret.from(() -> read(file)));
  }

  /** The token's file unless one is configured. No pipeline's folder can have this name. */
  public static Path defaultFile(Path dataDirectory) {
    return dataDirectory.resolve(".api-token");
  }

  /** The token in {@code file}, which is created, private to its owner, if it is absent. */
  public static ApiToken generatedIn(Path file) {
    if (!Files.exists(file)) {
      generate(file.toAbsolutePath());
    }
    return inFile(file);
  }

  public String reveal() {
    String token = secret.reveal();
    Settings.require(
        VISIBLE_ASCII.matcher(token).matches(),
        "api.token",
        "must be 1 to 1,024 visible ASCII characters, without spaces");
    return token;
  }

  /** The value of an {@code Authorization} header. */
  public String authorization() {
    return SCHEME + reveal();
  }

  /** Checks an {@code Authorization} header. The comparison takes constant time. */
  boolean accepts(@Nullable String authorization) {
    return authorization != null
        && authorization.regionMatches(true, 0, SCHEME, 0, SCHEME.length())
        && MessageDigest.isEqual(
            authorization.substring(SCHEME.length()).strip().getBytes(UTF_8),
            reveal().getBytes(UTF_8));
  }

  private static String read(Path file) {
    try {
      return Files.readString(file).strip();
    } catch (IOException e) {
      throw Errors.CONFIGURATION_MISSING
          .causedBy(e)
          .with(ErrorField.FILE, file)
          .with(ErrorField.REASON, "the API's token cannot be read")
          .with(
              ErrorField.REMEDY,
              "Name the server's data directory with --data-dir, or give its token with"
                  + " --token-file or WEIR_API_TOKEN.");
    }
  }

  private static void generate(Path file) {
    byte[] random = new byte[RANDOM_BYTES];
    new SecureRandom().nextBytes(random);
    try {
      // Only the owner can read a temporary file.
      Path directory = Files.createDirectories(file.resolveSibling(""));
      Path temporary = Files.createTempFile(directory, ".api-token", null);
      try {
        Files.writeString(
            temporary, Base64.getUrlEncoder().withoutPadding().encodeToString(random));
        Files.move(temporary, file);
      } catch (FileAlreadyExistsException _) {
        // Another process with the same data directory has just created it. Both use that token.
      } finally {
        Files.deleteIfExists(temporary);
      }
    } catch (IOException e) {
      throw Disk.writeFailure(file, 0, e);
    }
  }
}
