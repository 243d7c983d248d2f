package dev.weir.steps.expression;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;

/**
 * Well-typed expressions of standard CEL and its extensions, many of which fail at run time. They
 * avoid three things that cel-java gets wrong: sums of durations that are negative and not whole
 * seconds, a search in an empty string, and a negative limit for {@code split}.
 */
final class RandomExpressions {
  private static final Map<Character, List<String>> LEAVES =
      Map.of(
          'I', List.of("i", "j", "0", "1", "2", "3", "(-1)", "9223372036854775807", "m.a", "m.z"),
          'D', List.of("d", "e", "0.5", "2.5", "(-1.5)", "3.0"),
          'B', List.of("b", "true", "false", "has(m.a)", "has(m.z)"),
          'S', List.of("s", "t", "''", "'a'", "'ab'", "','", "'12'", "'é😀'"),
          'Y', List.of("b'ab'", "b'\\xff'", "bytes(s)"),
          'L', List.of("l", "[1, 2, 3]", "[i, j]"),
          'W', List.of("w", "['a', 'b']"),
          'T', List.of("at", "timestamp('2024-02-29T23:59:59Z')"),
          'P', List.of("span", "duration('1h30m')", "duration('-90s')"));

  /** In a form, {@code #I} stands for any expression of type I. */
  private static final Map<Character, List<String>> FORMS =
      Map.of(
          'I',
          forms(
              """
              (#I + #I); (#I - #I); (#I * #I); (#I / #I); (#I % #I); (-#I); (#B ? #I : #I)
              size(#S); #L.size(); size(#Y); #L[#I]; int(#D); int(#T); int(string(#I)); m[#S]
              {s: #I, 'a': #I}['a']; ('x' + #S).indexOf(#S); #S.lastIndexOf('a'); 'banana'.indexOf('a', #I % 6)
              math.abs(#I); math.sign(#I); math.greatest(#I, #I, #I); math.least(#L + [7])
              math.bitAnd(#I, #I); math.bitOr(#I, #I); math.bitXor(#I, #I); math.bitNot(#I)
              math.bitShiftLeft(#I, #I); math.bitShiftRight(#I, #I)
              #T.getFullYear(); #T.getMonth(); #T.getDate('Asia/Tokyo'); #T.getDayOfMonth()
              #T.getDayOfWeek('-08:00'); #T.getDayOfYear(); #T.getHours('Europe/Paris'); #T.getMinutes()
              #T.getSeconds(); (#T + duration('1.5s')).getMilliseconds(); #P.getHours(); #P.getMinutes(); span.getSeconds()
              """),
          'D',
          forms(
              """
              (#D + #D); (#D - #D); (#D * #D); (#D / 4.0); (-#D); double(#I); (#B ? #D : #D)
              math.ceil(#D); math.floor(#D); math.round(d); math.trunc(e); math.abs(#D); math.sign(#D)
              math.sqrt(math.abs(#D)); double(string(#D))
              """),
          'B',
          forms(
              """
              (#B && #B); (#B || #B); (#B && #B || #B); (!#B); (#B ? #B : #B); (#B == #B); (#B < #B)
              (#I < #I); (#I <= #I); (#I > #I); (#I >= #I); (#I == #I); (#I != #I); (d < #D); (#D >= 0.5)
              (#I < d); (#S == #S); (#S < #S); (#Y == #Y); (#L == #L); (#T < #T); (#P >= #P)
              (#I in #L); (#S in m); (#S in #W); #S.contains(#S); #S.startsWith(#S); #S.endsWith(#S)
              #S.matches('^a|[0-9]$'); math.isNaN(#D); math.isFinite(#D); (type(#I) == int)
              #L.all(i, #B); #L.exists(j, #B); #L.exists_one(i, #B); m.exists(s, #B)
              #L.all(i, 6 / i > 2); #L.exists(i, 6 / i > 2); #L.exists_one(i, 6 / i > 2)
              """),
          'S',
          forms(
              """
              (#S + #S); (#B ? #S : #S); string(#I); string(#B); string(#Y); #S.charAt(#I); #S.trim()
              #S.upperAscii(); #S.lowerAscii(); #S.reverse(); #S.substring(#I); #S.substring(#I, #I)
              #S.replace(#S, #S); #S.replace('a', #S, #I % 5); #W.join(); #W.join(#S); #W[#I]
              strings.quote(#S); '%s %d%% %x'.format([#S, #I, #S]); '%.2f %e %s'.format([d, e, #L])
              """),
          'Y',
          forms("(#Y + #Y); bytes(#S)"),
          'L',
          forms(
              """
              (#L + #L); [#I, #I]; #L.map(i, #I); #L.filter(j, #B); #L.map(i, #B, #I); #W.map(s, size(s))
              """),
          'W',
          forms("#S.split(#S); #S.split(',', math.abs(#I % 4)); #W.map(t, #S); [#S]"),
          'T',
          forms("(#T + #P); (#T - #P); (#P + #T)"),
          'P',
          forms("(#P + #P); (#P - #P); (#T - #T)"));

  private final Random random;

  RandomExpressions(Random random) {
    this.random = random;
  }

  String next() {
    return of("IIDBBBSSLWTP".charAt(random.nextInt(12)), 1 + random.nextInt(4));
  }

  Map<String, Object> nextFields() {
    List<Long> ints =
        List.of(0L, 1L, 2L, 3L, -1L, -7L, 64L, 1_000L, Long.MIN_VALUE, Long.MAX_VALUE);
    List<Double> doubles = List.of(0.25, -2.5, 1.5, 7.0, 123_456.789);
    List<String> texts = List.of("", "a", "a,b,,c", " Ab\t", "banana", "é😀a", "\"7\"\n");
    return Map.ofEntries(
        Map.entry("i", pick(ints)),
        Map.entry("j", pick(ints)),
        Map.entry("d", pick(doubles)),
        Map.entry("e", pick(doubles)),
        Map.entry("b", random.nextBoolean()),
        Map.entry("s", pick(texts)),
        Map.entry("t", pick(texts)),
        Map.entry("l", Stream.generate(() -> pick(ints)).limit(random.nextInt(4)).toList()),
        Map.entry("w", Stream.generate(() -> pick(texts)).limit(random.nextInt(4)).toList()),
        Map.entry("m", Map.of("a", pick(ints), "ab", pick(ints))),
        Map.entry("at", Instant.ofEpochSecond(random.nextLong(2_000_000_000L))),
        Map.entry("span", Duration.ofSeconds(random.nextLong(-100_000, 100_000))));
  }

  private String of(char type, int depth) {
    String form = pick((depth == 0 ? LEAVES : FORMS).get(type));
    StringBuilder text = new StringBuilder();
    int at = 0;
    for (int hole = form.indexOf('#'); hole >= 0; hole = form.indexOf('#', at)) {
      text.append(form, at, hole).append(of(form.charAt(hole + 1), random.nextInt(depth)));
      at = hole + 2;
    }
    return text + form.substring(at);
  }

  private <T> T pick(List<T> options) {
    return options.get(random.nextInt(options.size()));
  }

  private static List<String> forms(String text) {
    return List.of(text.strip().split("; |\n"));
  }
}
