package dev.weir.acceptance.fusion;

import dev.weir.api.type.Field;
import dev.weir.api.type.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Well-typed expressions over the fields of a record, some of which fail for some records. */
final class RandomFormulas {
  /**
   * In a form, {@code #I} stands for an expression of the sort I, and {@code #P} for any field. A
   * sort's first form is a literal.
   */
  @SuppressWarnings("ImmutableEnumChecker") // The types and the lists are immutable.
  enum Sort {
    I(
        Type.INT64,
        "int",
        """
        2; (#I + #I); (#I * #I); (#I - #I); (100 / #I); (#I % 3); (-#I); (#B ? #I : #I); size(#S)
        #L.size(); int(#D); int(#N); math.abs(#I); math.greatest(#I, #I); toUnixMillis(#T)
        #S.indexOf('a'); meta.position.offset; {'a': #I}['a']; (#L + [1])[0]; dyn(#I)"""),
    D(
        Type.FLOAT64,
        "double",
        "0.5; (#D + #D); (#D * #I); (#D / 4.0); (-#D); double(#I); (#B ? #D : #D); math.floor(#D)"),
    N(
        Type.Decimal.UNBOUNDED,
        "decimal",
        """
        decimal('2.50'); (#N + #N); (#N * #I); (#N * 1.1); (#N / 4); (-#N); (#B ? #N : #N)
        round(#N, 1, 'half_even'); decimal(#I)"""),
    B(
        Type.BOOL,
        "bool",
        """
        true; (#B && #B); (#B || #B); (#B || #B && #B); (!#B); (#B ? #B : #B); (#B == #B)
        (#I < #I); (#I == #I); (#I != #D); (#D >= 0.5); (#N > #I); (#N == #D); (#T <= #T)
        (#S == 'a'); (#S != ''); ('ab' == #S); (#S == #S); (#S < #S); (#S in ['a', 'é😀a', ''])
        #S.startsWith('a'); #S.endsWith('😀a'); #S.contains('an'); #S.contains(''); #S.contains(#S)
        #S.matches('^[a-z]+$'); (#I in [1, 2]); (#I in #L); (#P == null); (#P != null); has(#H)
        (has(#H) || #B); (dyn(#P) == dyn(#P)); (type(#P) == string); (dyn(#P) in ['a', 'ab'])
        (dyn(#P) == 'a'); (dyn(#P) > 1 || #B); (#B && 6 / (#I - 1) > 1); (6 / (#I - 1) > 1 || #B)
        #L.exists(x, x > #I); #L.all(x, 6 / (x - 1) > 1 && #B); #L.exists_one(x, #B)"""),
    S(
        Type.TEXT,
        "string",
        """
        'ab'; (#S + #S); (#B ? #S : #S); #S.upperAscii(); #S.lowerAscii(); #S.upperAscii()
        #S.trim(); #S.replace('a', #S); string(#I); string(#N); sha256(#S); string(meta.key)
        '%s-%d'.format([#S, #I]); #S.split('a').join('-'); (#S + 'x').substring(1)"""),
    T(
        new Type.Timestamp(9),
        "timestamp",
        """
        timestamp('2024-02-29T23:59:59Z'); fromUnixMillis(#I); (#T + duration('90m'))
        #T.truncate('day'); (#B ? #T : #T)"""),
    L(
        new Type.ListOf(Type.INT64, false),
        "",
        "[1, 2]; [#I, #I]; (#L + #L); #L.map(x, x + #I); #L.filter(x, #B); (#B ? #L : [])"),
    A(Type.ANY, "", "null; (#B ? #P : #P); (#B ? #I : #S); (#B ? #P : null); {'k': #P}; [#P]; #P");

    final Type type;
    private final String conversion;
    private final List<String> forms;

    Sort(Type type, String conversion, String forms) {
      this.type = type;
      this.conversion = conversion;
      this.forms = List.of(forms.split("; |\n"));
    }

    private boolean has(Type other) {
      return this == L
          ? other instanceof Type.ListOf list && I.has(list.element())
          : type.valueClass() == other.valueClass() || (this == D && other.equals(Type.FLOAT32));
    }
  }

  /** The forms over one of the record's lists, {@code $}, whose element is {@code @}. */
  private static final Map<Sort, String> MACROS =
      Map.of(
          Sort.I, "size($); $.filter(@, #B).size(); size($.map(@, #A))",
          Sort.B, "$.exists(@, #B); $.all(@, #B); $.exists_one(@, #B); ('ab' in $.map(@, #S))",
          Sort.S, "$.map(@, #S).join(',')",
          Sort.L, "$.map(@, #I); $.map(@, #B, #I); $.filter(@, #B).map(@, #I)",
          Sort.A, "$.filter(@, #B); $.map(@, #P); $.map(@, #S); $.map(@, #L); $.map(@, #N)");

  private static final Pattern HOLE = Pattern.compile("#([A-Z])");

  private final Dice dice;
  private final RandomInput input;

  /** The fields at any depth, each with its path for a name. */
  private final List<Field> paths = new ArrayList<>();

  RandomFormulas(Dice dice, RandomInput input, List<Field> fields) {
    this.dice = dice;
    this.input = input;
    fields.forEach(field -> addPaths("", field));
  }

  private void addPaths(String prefix, Field field) {
    String path = prefix + field.name();
    paths.add(new Field(path, field.type(), field.nullable(), field.optional()));
    switch (field.type()) {
      case Type.Struct struct -> struct.fields().forEach(each -> addPaths(path + ".", each));
      case Type.MapOf map when dice.oneIn(4) -> addPaths(path + ".", Field.of("id", map.value()));
      case Type.ListOf list when dice.oneIn(6) -> addPaths(path, Field.of("[0]", list.element()));
      case Type any when any.equals(Type.ANY) && dice.oneIn(6) ->
          addPaths(path + ".", Field.of("id", Type.ANY));
      default -> {}
    }
  }

  /** A field at any depth. */
  Field path() {
    return dice.pick(paths);
  }

  String of(Sort sort) {
    return of(sort, 1 + dice.below(3));
  }

  private String of(Sort sort, int depth) {
    if (depth == 0) {
      return leaf(sort);
    }
    List<Field> lists = paths.stream().filter(each -> each.type() instanceof Type.ListOf).toList();
    if (MACROS.containsKey(sort) && !lists.isEmpty() && dice.oneIn(4)) {
      return macro(sort, dice.pick(lists), depth);
    }
    return expand(dice.pick(sort.forms), depth);
  }

  /** A macro whose body mostly reads the element. */
  private String macro(Sort sort, Field list, int depth) {
    Type.ListOf type = (Type.ListOf) list.type();
    Field element = new Field("v" + depth, type.element(), type.nullableElements(), false);
    RandomFormulas body = new RandomFormulas(dice, input, List.of(element));
    body.paths.add(path());
    String form =
        dice.pick(MACROS.get(sort).split("; "))
            .replace("@", element.name())
            .replace("$", list.name());
    return guarded(list.name(), body.expand(form, depth), sort);
  }

  private String expand(String form, int depth) {
    return HOLE.matcher(form)
        .replaceAll(hole -> Matcher.quoteReplacement(fill(hole.group(1), depth)));
  }

  private String fill(String hole, int depth) {
    return switch (hole) {
      case "P" -> path().name();
      case "H" -> {
        String path = path().name().replaceAll("(\\[0])+$", "");
        yield path.contains(".") ? path : "record." + path;
      }
      default -> of(Sort.valueOf(hole), dice.below(depth));
    };
  }

  private String leaf(Sort sort) {
    List<Field> fitting = paths.stream().filter(each -> sort.has(each.type())).toList();
    if (fitting.isEmpty() || dice.oneIn(8)) {
      return sort.forms.getFirst();
    }
    Field field = dice.pick(fitting);
    String path = field.name();
    boolean isText = sort != Sort.S && sort != Sort.L && input.givesAsText(field.type());
    return guarded(path, isText ? sort.conversion + "(" + path + ")" : path, sort);
  }

  /** Usually puts a literal in the value's place where the path leads to or through a null. */
  private String guarded(String path, String value, Sort sort) {
    List<String> tests =
        paths.stream()
            .filter(each -> (path + ".").startsWith(each.name() + "."))
            .filter(each -> each.nullable() || each.optional())
            .map(each -> each.name() + " == null")
            .toList();
    return tests.isEmpty() || dice.oneIn(10)
        ? value
        : "(%s ? %s : %s)".formatted(String.join(" || ", tests), sort.forms.getFirst(), value);
  }
}
