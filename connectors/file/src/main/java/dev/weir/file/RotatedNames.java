package dev.weir.file;

import static dev.weir.file.FilePaths.nameOf;

import java.nio.file.Path;
import java.util.regex.Pattern;

/** The names that rotation gives to a log's earlier files. */
final class RotatedNames {
  private static final String SEPARATORS = ".-_";
  private static final Pattern NUMBER_OR_TIME =
      Pattern.compile("[._-]\\d[\\d._T:-]*(\\.gz|\\.zst)?");

  private RotatedNames() {}

  /** The name up to its first dot, not counting a leading one. */
  static String stemOf(String name) {
    int dot = name.indexOf('.', 1);
    return dot < 0 ? name : name.substring(0, dot);
  }

  static boolean isSeparator(char character) {
    return SEPARATORS.indexOf(character) >= 0;
  }

  /**
   * Whether a copy of the log could have this name: {@code app.log.1}, {@code app.log.2.gz} or
   * {@code app-old.log} for {@code app.log}. Its content has to confirm that.
   */
  static boolean mayBeCopy(String name, String log) {
    String stem = stemOf(log);
    return name.length() > log.length()
        && name.startsWith(stem)
        && isSeparator(name.charAt(stem.length()));
  }

  /** True for the log's name plus a number or a time. Such a name needs no check of the content. */
  static boolean isRotatedName(String name, String log) {
    return name.startsWith(log) && NUMBER_OR_TIME.matcher(name.substring(log.length())).matches();
  }

  /**
   * True if the name equals a known rotated name of the log, apart from numbers and an archive's
   * extension: {@code app-2.log} is numbered like {@code app-1.log.gz}.
   */
  static boolean isNumberedLike(String name, String rotated, String log) {
    return mayBeCopy(name, log)
        && mayBeCopy(rotated, log)
        && withoutNumbers(name).equals(withoutNumbers(rotated));
  }

  private static String withoutNumbers(String name) {
    return name.replaceAll("\\d+|\\.(gz|zst)$", "");
  }

  static boolean isArchive(Path file) {
    return nameOf(file).endsWith(".gz") || nameOf(file).endsWith(".zst");
  }
}
