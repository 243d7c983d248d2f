package dev.weir.steps.expression;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.api.error.Errors;
import dev.weir.api.error.WeirException;
import dev.weir.api.type.Row;
import dev.weir.binding.conversion.ConversionErrors;
import dev.weir.json.Json;
import dev.weir.json.JsonSettings;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.util.HexFormat;
import java.util.function.Function;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;
import org.jspecify.annotations.Nullable;

/** Digests, in lower-case hexadecimal, and JSON. Text is digested as UTF-8. */
final class EncodingFunctions {
  private static final String HMAC = "HmacSHA256";

  private static final ThreadLocal<Function<String, Row>> JSON =
      ThreadLocal.withInitial(() -> Json.parser(JsonSettings.DEFAULT));

  private EncodingFunctions() {}

  static String sha256(String text) {
    return sha256(Casts.asBytes(text));
  }

  static String sha256(byte[] bytes) {
    try {
      return HexFormat.of().formatHex(MessageDigest.getInstance("SHA-256").digest(bytes));
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException("Every JDK has SHA-256", e);
    }
  }

  static String hmacSha256(String key, String message) {
    return hmacSha256(key, Casts.asBytes(message));
  }

  static String hmacSha256(String key, byte[] message) {
    // Casts.asBytes is avoided here, since its failure would store the key in an error record.
    return hmacSha256(key.getBytes(UTF_8), message);
  }

  static String hmacSha256(byte[] key, String message) {
    return hmacSha256(key, Casts.asBytes(message));
  }

  static String hmacSha256(byte[] key, byte[] message) {
    if (key.length == 0) {
      throw Errors.VALUE_INVALID.because("the key of hmacSha256 is empty");
    }
    try {
      Mac mac = Mac.getInstance(HMAC);
      mac.init(new SecretKeySpec(key, HMAC));
      return HexFormat.of().formatHex(mac.doFinal(message));
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException("Every JDK has " + HMAC, e);
    }
  }

  static @Nullable Object parseJson(byte[] bytes) {
    return parseJson(Casts.asString(bytes));
  }

  /** The parser accepts only objects, so the text is wrapped as the only field of one. */
  static @Nullable Object parseJson(String text) {
    Row wrapper;
    try {
      wrapper = JSON.get().apply("{\"\":" + text + "}");
    } catch (WeirException _) {
      throw notJson(text);
    }
    if (wrapper.size() != 1) {
      throw notJson(text);
    }
    return wrapper.valueAt(0);
  }

  private static WeirException notJson(String text) {
    return ConversionErrors.invalid(
        text, "the text is not one JSON value, or is too large or too deep");
  }
}
