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

  /** Up to the first dot that is not the name's first character. */
  static String stemOf(String name) {
    int dot = name.indexOf('.', 1);
    return dot < 0 ? name : name.substring(0, dot);
  }

  static boolean isSeparator(char sign) {
    return SEPARATORS.indexOf(sign) >= 0;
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

  /** Whether it is the log's name and a number or time, which needs no confirmation. */
  static boolean isGeneration(String name, String log) {
    return name.startsWith(log) && NUMBER_OR_TIME.matcher(name.substring(log.length())).matches();
  }

  /**
   * Whether the name differs only in its numbers, and in being an archive, from one that a rotation
   * has given to the log: {@code app-2.log} from {@code app-1.log.gz}.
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
