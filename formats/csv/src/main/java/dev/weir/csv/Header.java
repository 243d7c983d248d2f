package dev.weir.csv;

import dev.weir.api.error.ErrorField;
import dev.weir.api.error.Errors;
import dev.weir.api.error.WeirException;
import dev.weir.api.source.Preamble;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What the start of an input says about its rows.
 *
 * @param names as they are written, so they may be empty or the same
 * @param maxCells more than the names if lines end in delimiters. The further cells are empty.
 * @param problem why no row of the input can be read
 */
record Header(byte delimiter, List<String> names, int maxCells, @Nullable Problem problem)
    implements Preamble {

  static Header unusable(String setting, String reason, String remedy) {
    return new Header(Delimiters.COMMA, List.of(), 0, new Problem(setting, reason, remedy));
  }

  /** A fault of a whole input, and the setting that deals with it. */
  record Problem(String setting, String reason, String remedy) {
    WeirException toFailure() {
      return Errors.CONFIGURATION_INVALID
          .because(reason)
          .with(ErrorField.SETTING, setting)
          .with(ErrorField.REMEDY, remedy);
    }
  }
}
