package dev.weir.avro;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Makes a random writer's schema together with a reader's schema that has evolved from it. */
final class RandomSchemas {
  /** A type as each side declares it. */
  record Pair(String writer, String reader) {
    static Pair same(String type) {
      return new Pair(type, type);
    }

    Pair within(String before, String after) {
      return new Pair(before + writer + after, before + reader + after);
    }
  }

  private static final List<Pair> PROMOTIONS =
      List.of(
          new Pair("'int'", "'long'"),
          new Pair("'int'", "'float'"),
          new Pair("'int'", "'double'"),
          new Pair("'long'", "'float'"),
          new Pair("'long'", "'double'"),
          new Pair("'float'", "'double'"),
          new Pair("'string'", "'bytes'"),
          new Pair("'bytes'", "'string'"),
          new Pair("'int'", "['null','double','long']"),
          new Pair("'long'", "['double','long']"),
          new Pair("['int','long','float']", "'double'"),
          new Pair("['null','int']", "['long','null']"),
          new Pair("['null','string']", "'string'"),
          new Pair("'int'", logical("long", "timestamp-millis")),
          new Pair(logical("int", "date"), "'long'"));

  /** Each is a type and a default for it; # stands for a fresh name. */
  private static final List<String> DEFAULTS =
      List.of(
          "['null','string'],'default':null",
          "['string','null'],'default':'\u00e9t\u00e9'",
          "'boolean','default':true",
          "'long','default':-9007199254740993",
          "'float','default':0.1",
          "'bytes','default':'\\u00ff\\u0000'",
          logical("int", "date") + ",'default':-3",
          "{'type':'bytes','logicalType':'decimal','precision':5,'scale':3},'default':'\\u00fb'",
          "{'type':'enum','name':'#','symbols':['A','B']},'default':'B'",
          "{'type':'fixed','name':'#','size':2},'default':'ab'",
          "{'type':'array','items':'int'},'default':[" + "7,".repeat(99) + "8]",
          "{'type':'map','values':'double'},'default':{'a':1.5,'b':2}",
          "{'type':'record','name':'#','fields':[{'name':'x','type':'int'},"
              + "{'name':'y','type':'string','default':'why'}]},'default':{'x':1}");

  private static final int KINDS = 13;
  private static final int LEAF_KINDS = 10;

  private final Random random;
  private final List<Pair> enclosingNames = new ArrayList<>();
  private int names;

  RandomSchemas(Random random) {
    this.random = random;
  }

  Pair record(int depth) {
    String name = freshName();
    String readerName = random.nextInt(4) == 0 ? freshName() : name;
    enclosingNames.addLast(new Pair("'" + name + "'", "'" + readerName + "'"));
    List<String> written = new ArrayList<>();
    List<String> wanted = new ArrayList<>();
    for (int i = random.nextInt(depth == 0 ? 3 : 0, 7); i > 0; i--) {
      Pair type = any(depth + 1);
      written.add("{'name':'f" + i + "','type':" + type.writer + "}");
      switch (random.nextInt(6)) {
        case 0 -> {}
        case 1 ->
            wanted.add("{'name':'g%d','aliases':['f%d'],'type':%s}".formatted(i, i, type.reader));
        default -> wanted.add("{'name':'f" + i + "','type':" + type.reader + "}");
      }
    }
    for (int i = random.nextInt(3); i > 0; i--) {
      wanted.add("{'name':'d" + i + "','type':" + pick(DEFAULTS).replace("#", freshName()) + "}");
    }
    enclosingNames.removeLast();
    Collections.shuffle(wanted, random);
    String aliases = readerName.equals(name) ? "" : "'aliases':['" + name + "'],";
    return new Pair(
        "{'type':'record','name':'" + name + "','fields':" + written + "}",
        "{'type':'record','name':'" + readerName + "'," + aliases + "'fields':" + wanted + "}");
  }

  private Pair any(int depth) {
    return switch (random.nextInt(12)) {
      case 0, 1 -> pick(PROMOTIONS);
      case 2, 3 -> union(depth);
      case 4 -> pick(enclosingNames).within("['null',", "]");
      case 5 -> ofKind(random.nextInt(depth < 4 ? LEAF_KINDS : 0, KINDS), depth);
      default -> ofKind(random.nextInt(depth < 4 ? KINDS : LEAF_KINDS), depth);
    };
  }

  /** The reader has the branches in another order, and may have lost null or gained it. */
  private Pair union(int depth) {
    List<Pair> branches =
        random
            .ints(random.nextInt(1, 5), 1, depth < 4 ? KINDS : LEAF_KINDS)
            .distinct()
            .mapToObj(kind -> ofKind(kind, depth))
            .toList();
    return new Pair(
        shuffledUnion(branches.stream().map(Pair::writer)),
        shuffledUnion(branches.stream().map(Pair::reader)));
  }

  private String shuffledUnion(Stream<String> branches) {
    List<String> all = branches.collect(Collectors.toCollection(ArrayList::new));
    if (random.nextInt(4) > 0) {
      all.add("'null'");
    }
    Collections.shuffle(all, random);
    return all.toString();
  }

  private Pair ofKind(int kind, int depth) {
    return switch (kind) {
      case 0 -> Pair.same("'null'");
      case 1 -> Pair.same("'boolean'");
      case 2 -> primitive("int", "date", "time-millis", "uuid");
      case 3 ->
          primitive(
              "long",
              "time-micros",
              pick(List.of("", "local-"))
                  + "timestamp-"
                  + pick(List.of("millis", "micros", "nanos")));
      case 4 -> Pair.same("'float'");
      case 5 -> Pair.same("'double'");
      case 6 -> primitive("string", "uuid", "unheard-of");
      case 7 -> primitive("bytes", "big-decimal", decimal(random.nextInt(1, 50)));
      case 8 -> fixed();
      case 9 -> symbols();
      case 10 -> any(depth + 1).within("{'type':'array','items':", "}");
      case 11 -> any(depth + 1).within("{'type':'map','values':", "}");
      default -> record(depth);
    };
  }

  private Pair primitive(String type, String... logicalTypes) {
    return Pair.same(
        random.nextBoolean() ? "'" + type + "'" : logical(type, pick(List.of(logicalTypes))));
  }

  private static String logical(String type, String logicalType) {
    return "{'type':'" + type + "','logicalType':'" + logicalType + "'}";
  }

  private String decimal(int precision) {
    return "decimal','precision':%d,'scale':%d,'doc':'"
        .formatted(precision, random.nextInt(precision + 1));
  }

  private Pair fixed() {
    String rest =
        switch (random.nextInt(4)) {
          case 0 -> "16,'logicalType':'uuid'";
          case 1 -> "12,'logicalType':'duration'";
          case 2 -> "9,'logicalType':'" + decimal(random.nextInt(1, 21)) + "'";
          default -> Integer.toString(random.nextInt(20));
        };
    return Pair.same("{'type':'fixed','name':'" + freshName() + "','size':" + rest + "}");
  }

  private Pair symbols() {
    String reader = pick(List.of("['D','C','B','A']", "['C','A','Z'],'default':'Z'", "['B','A']"));
    return new Pair("['A','B','C']", reader)
        .within("{'type':'enum','name':'" + freshName() + "','symbols':", "}");
  }

  private String freshName() {
    return "shop.T" + names++;
  }

  private <T> T pick(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
