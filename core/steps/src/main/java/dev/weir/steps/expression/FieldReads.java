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
 * Emits the field reads of one generated method. At its start, the method resolves the field
 * positions of each row that it reads from, such as the record and its {@code event}. Each read is
 * then an array access.
 */
final class FieldReads implements ExprEmitter.Fields {
  private static final Operand INPUT = new Operand.Local(Map.class, 1);

  /** Further reads use a {@link FieldSite}, so that the method stays small enough for the JIT. */
  private static final int MAX_READS = 64;

  private final MethodEmitter code;
  private final Map<Expr, Container> containers = new HashMap<>();

  private record Container(Operand value, Operand indexes, List<FieldUse> fields) {}

  FieldReads(MethodEmitter code, List<Expr> roots) {
    this.code = code;
    Map<Expr, SequencedSet<FieldUse>> wanted = new LinkedHashMap<>();
    roots.stream()
        .flatMap(Expr::withDescendants)
        .filter(FieldReads::isPath)
        .limit(MAX_READS)
        .forEach(path -> register((Expr.Select) path, wanted));
    wanted.forEach(
        (path, fields) -> containers.put(path, emitContainer(path, List.copyOf(fields))));
  }

  @Override
  public Operand record() {
    return INPUT;
  }

  @Override
  public Operand get(Expr.Select select, Supplier<Operand> fallback) {
    Container container = containers.get(select.operand());
    int index = container == null ? -1 : container.fields.indexOf(select.use());
    if (container == null || index < 0) {
      return fallback.get();
    }
    CodeBuilder builder = code.builder();
    Label unresolved = builder.newLabel();
    Label end = builder.newLabel();
    container.indexes.push(code, Object.class);
    builder.ifnull(unresolved);
    container.value.push(code, Object.class);
    container.indexes.push(code, Object.class);
    builder.loadConstant(index).iaload();
    code.call(RowSite.class, "valueAt");
    builder.goto_(end).labelBinding(unresolved);
    fallback.get().push(code, Object.class);
    builder.labelBinding(end);
    return code.save(Object.class);
  }

  private static boolean isPath(Expr node) {
    return node instanceof Expr.Select select
        && (select.operand() instanceof Expr.Input || isPath(select.operand()));
  }

  /** Registers a path's container, after the containers that enclose it. */
  private static void register(Expr.Select path, Map<Expr, SequencedSet<FieldUse>> wanted) {
    if (path.operand() instanceof Expr.Select outer) {
      register(outer, wanted);
    }
    wanted.computeIfAbsent(path.operand(), _ -> new LinkedHashSet<>()).add(path.use());
  }

  private Container emitContainer(Expr path, List<FieldUse> fields) {
    Operand value =
        path instanceof Expr.Select select ? get(select, () -> new Operand.Constant(null)) : INPUT;
    code.pushState(RowSite.class, _ -> new RowSite(fields));
    code.call(RowSite.class, "indexesIn", value);
    return new Container(value, code.save(int[].class), fields);
  }
}
