package dev.weir.steps.expression;

import java.lang.classfile.CodeBuilder;
import java.lang.classfile.Label;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.SequencedSet;
import java.util.function.Supplier;

/**
 * Emits one method's reads of fields. At its start it finds the rows that they go through, such as
 * the record and {@code event}, so that a read is then an index into one of them.
 */
final class FieldReads {
  static final Operand INPUT = new Operand.Local(Map.class, 1);

  /** Further ones are read the long way, to keep the method small enough to be compiled. */
  private static final int MAX_READS = 64;

  private final Code code;
  private final Map<Node, Container> containers = new HashMap<>();

  private record Container(Operand value, Operand places, List<FieldUse> fields) {}

  FieldReads(Code code, List<Node> roots) {
    this.code = code;
    Map<Node, SequencedSet<FieldUse>> wanted = new LinkedHashMap<>();
    roots.stream()
        .flatMap(Node::withDescendants)
        .filter(FieldReads::isPath)
        .limit(MAX_READS)
        .forEach(path -> want((Node.Select) path, wanted));
    wanted.forEach(
        (path, fields) -> containers.put(path, emitContainer(path, List.copyOf(fields))));
  }

  /** Reads a field by its place if that was found, and otherwise as {@code longWay} does. */
  Operand emit(Node.Select select, Supplier<Operand> longWay) {
    Container container = containers.get(select.operand());
    int index = container == null ? -1 : container.fields.indexOf(select.use());
    if (container == null || index < 0) {
      return longWay.get();
    }
    CodeBuilder builder = code.builder();
    Label unplaced = builder.newLabel();
    Label end = builder.newLabel();
    container.places.push(code, Object.class);
    builder.ifnull(unplaced);
    container.value.push(code, Object.class);
    container.places.push(code, Object.class);
    builder.loadConstant(index).iaload();
    code.call(RowSite.class, "valueAt");
    builder.goto_(end).labelBinding(unplaced);
    longWay.get().push(code, Object.class);
    builder.labelBinding(end);
    return code.save(Object.class);
  }

  private static boolean isPath(Node node) {
    return node instanceof Node.Select select
        && (select.operand() instanceof Node.Input || isPath(select.operand()));
  }

  /** Adds a container after those that lead to it. */
  private static void want(Node.Select path, Map<Node, SequencedSet<FieldUse>> wanted) {
    if (path.operand() instanceof Node.Select outer) {
      want(outer, wanted);
    }
    wanted.computeIfAbsent(path.operand(), _ -> new LinkedHashSet<>()).add(path.use());
  }

  private Container emitContainer(Node path, List<FieldUse> fields) {
    Operand value =
        path instanceof Node.Select select ? emit(select, () -> new Operand.Constant(null)) : INPUT;
    code.pushState(RowSite.class, _ -> new RowSite(fields));
    value.push(code, Object.class);
    code.call(RowSite.class, "placesIn");
    return new Container(value, code.save(int[].class), fields);
  }
}
