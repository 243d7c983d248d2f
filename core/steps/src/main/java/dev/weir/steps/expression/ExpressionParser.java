package dev.weir.steps.expression;

import dev.cel.common.CelAbstractSyntaxTree;
import dev.cel.common.CelIssue;
import dev.cel.common.CelOptions;
import dev.cel.common.CelValidationException;
import dev.cel.common.CelValidationResult;
import dev.cel.parser.CelParser;
import dev.cel.parser.CelParserFactory;
import dev.cel.parser.CelStandardMacro;
import dev.weir.api.error.ErrorField;
import dev.weir.api.error.Errors;
import dev.weir.api.error.WeirException;
import dev.weir.api.type.Type;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Parses an expression with cel-java, and refuses one that no record could satisfy. */
final class ExpressionParser {
  static final int MAX_DEPTH = 100;

  // The hand-written parser starts much sooner than the one made by ANTLR.
  private static final CelOptions OPTIONS =
      CelOptions.current()
          .enablePrattParser(true)
          .enableReservedIds(false)
          .retainRepeatedUnaryOperators(true)
          .maxParseRecursionDepth(MAX_DEPTH)
          .build();

  private static final CelParser PARSER =
      CelParserFactory.standardCelParserBuilder()
          .setOptions(OPTIONS)
          .setStandardMacros(CelStandardMacro.STANDARD_MACROS)
          .build();

  /** A word that may be meant as a field's name, outside string literals, which may be secrets. */
  private static final Pattern NAME =
      Pattern.compile("(['\"]).*?(\\1|$)|(?<dot>\\.)?(?<word>[@$#]?[\\p{L}\\p{M}\\p{N}_]+)");

  private ExpressionParser() {}

  static Expr parse(String source, boolean hidesNames, FieldUses uses) {
    CelAbstractSyntaxTree tree = parseTree(source);
    Expr root = new Lowering(tree, source, uses, hidesNames).lower(tree.getExpr());
    try {
      new TypeChecker(Type.Struct.OPEN).of(root);
    } catch (WeirException mismatch) {
      throw Failures.asConfiguration(mismatch, "");
    }

    return root;
  }

  /** Formats a position for the end of an error's reason. Both numbers count from 1. */
  static String at(int line, int column) {
    return " (at " + (line > 1 ? "line " + line + ", " : "") + "column " + column + ")";
  }

  private static String advice(String source, CelIssue issue) {
    String line =
        source
            .lines()
            .skip(Math.max(issue.getSourceLocation().getLine() - 1, 0))
            .findFirst()
            .orElse("");
    int column = issue.getSourceLocation().getColumn();
    for (Matcher name = NAME.matcher(line); name.find(); ) {
      boolean atFault =
          line.codePointCount(0, name.start()) <= column
              && column < line.codePointCount(0, name.end());
      String word = atFault ? name.group("word") : null;
      if (word != null && word.matches("\\d{19,}")) {
        return "Write so large a number as decimal('12345'). Text needs quotes of its own.";
      }
      if (word != null && !word.matches("\\w+")) {
        String container = name.group("dot") == null ? "record" : "x";
        return "Write a field of this name as %s['%s']. Text needs straight quotes of its own."
            .formatted(container, word);
      }
    }
    return "Compare with == and != (also with null), and join with && and ||. Text needs straight"
        + " quotes of its own, inside those of YAML: \"'some text'\". A field whose name has spaces"
        + " or signs is record['its name'].";
  }

  private static CelAbstractSyntaxTree parseTree(String source) {
    CelValidationResult result = PARSER.parse(source);
    try {
      return result.getAst();
    } catch (CelValidationException _) {
      CelIssue issue = result.getErrors().getFirst();
      int column = Math.max(issue.getSourceLocation().getColumn(), 0) + 1;
      // A literal may be a secret, such as the key of hmacSha256.
      String message = issue.getMessage().replaceAll("(?s)(['\"])['\"].*", "a literal");
      throw Errors.CONFIGURATION_INVALID
          .because(message + at(issue.getSourceLocation().getLine(), column))
          .with(ErrorField.REMEDY, advice(source, issue));
    }
  }
}
