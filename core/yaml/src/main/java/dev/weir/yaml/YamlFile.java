package dev.weir.yaml;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.api.error.ErrorField;
import dev.weir.api.error.Errors;
import dev.weir.api.error.WeirException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Reads any of Weir's YAML files into nodes. */
public final class YamlFile {
  static final int MAX_BYTES = 1 << 20;
  private static final String BYTE_ORDER_MARK = "\uFEFF";

  private YamlFile() {}

  /**
   * The file's one document. An empty file gives a node that {@link Node#isNull()}, and so does one
   * that cannot be read or parsed, after its problem has been added.
   *
   * @param variables gives the value of a {@code ${NAME}}, or null
   */
  public static Node read(
      Path file, Function<String, @Nullable String> variables, Problems problems) {
    Location whole = new Location(file, 0, 0, "");
    Node root = null;
    try {
      Placeholders placeholders = new Placeholders(variables, problems);
      root = new TreeBuilder(content(file, "the file"), placeholders, problems).document(whole);
    } catch (WeirException e) {
      problems.add(whole, e);
    }
    if (root == null) {
      problems.markUnusable(whole);
      return Node.Scalar.nothing(whole);
    }
    return root;
  }

  /** A small UTF-8 file, without its byte-order mark. {@code what} names it in a failure. */
  static String content(Path file, String what) {
    try (InputStream in = Files.newInputStream(file)) {
      byte[] bytes = in.readNBytes(MAX_BYTES + 1);
      if (bytes.length > MAX_BYTES) {
        throw unreadable(what + " is larger than 1 MiB", "Check that the path is right.");
      }
      String text = UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes)).toString();
      return text.startsWith(BYTE_ORDER_MARK) ? text.substring(1) : text;
    } catch (NoSuchFileException e) {
      throw Errors.CONFIGURATION_MISSING
          .because(what + " does not exist")
          .with(ErrorField.REMEDY, "Check that the path is right.");
    } catch (CharacterCodingException e) {
      throw unreadable(what + " is not UTF-8 text", "Save it as UTF-8.");
    } catch (IOException e) {
      throw unreadable(what + " cannot be read", "Check that it is a file that you may read.");
    }
  }

  static WeirException unreadable(String reason, String remedy) {
    return Errors.CONFIGURATION_PARSE_FAILED.because(reason).with(ErrorField.REMEDY, remedy);
  }
}
