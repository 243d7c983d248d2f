package dev.weir.binding.fused;

import dev.weir.api.format.Tape;
import dev.weir.binding.GlueClass;
import dev.weir.binding.bytecode.Code;
import dev.weir.binding.bytecode.HiddenClass;
import java.lang.classfile.CodeBuilder;
import java.lang.classfile.Label;
import java.lang.classfile.TypeKind;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Deque;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Emits the method that takes one record from the tape through the steps to the sink. A step's code
 * follows that of the step before, and a fan-out opens a loop that lasts to the method's end.
 */
public final class FusedMethod {
  /**
   * Later computations get methods of their own, so that this one stays short enough to compile.
   */
  private static final int MAX_INLINE_OPERATIONS = 48;

  private final CodeBuilder code;
  private final GlueClass hidden;
  private final TapeReads reads;
  private final TapeLists lists;
  final Code tally;
  private final Deque<Runnable> loopEnds = new ArrayDeque<>();

  /** The values that all children of the innermost fan-out share. */
  private final Set<Value> inherited = Collections.newSetFromMap(new IdentityHashMap<>());

  /** Where the code goes when it is done with the current record. */
  private Label next;

  private Code ending = Code.NOTHING;
  private int step;
  private int inlineOperations;

  FusedMethod(CodeBuilder code, GlueClass hidden, TapeReads reads, TapeLists lists, Code tally) {
    this.lists = lists;
    this.code = code;
    this.hidden = hidden;
    this.reads = reads;
    this.tally = tally;
    this.next = code.newLabel();
  }

  /** Emits the whole method. {@code sink} gives the code that writes a row and pushes its size. */
  void emit(TapeNode root, List<FusedStep> steps, Function<FusedRow, Code> sink) {
    int frame = code.allocateLocal(TypeKind.INT);
    code.iconst_0().istore(frame);
    Label end = next;
    FusedRow row = fieldsOf(reads.valueAt(root, frame));
    if (row == null) {
      throw new NotFusable("its format gives each record as a whole");
    }
    for (FusedStep each : steps) {
      row = each.emit(this, row);
      TapeReads.requireSpellingsTogether(code, row);
      step++;
    }
    Code.of(sink.apply(row), tally, block -> block.dup_x2().pop()).emit(code);
    Code.call(Tally.class, "addRow", 1).emit(code);
    loopEnds.forEach(Runnable::run);
    ending.emit(code.labelBinding(end));
  }

  /** Has this code run last, once the record's rows are written. */
  void endWith(Code last) {
    ending = last;
  }

  public CodeBuilder builder() {
    return code;
  }

  /** The class, whose constants belong to one worker. */
  public HiddenClass hidden() {
    return hidden;
  }

  public TapeLists lists() {
    return lists;
  }

  /** Filters out the current record unless the boolean on the stack is true. */
  public void keepIf() {
    Label kept = code.newLabel();
    code.ifne(kept);
    filterOut();
    code.labelBinding(kept);
  }

  private void filterOut() {
    count("countFiltered");
    code.goto_(next);
  }

  /** Falls back to the general path unless the boolean on the stack is true. */
  public void require() {
    Code.call(TapeValues.class, "require", 1).emit(code);
  }

  /** Falls back to the general path if {@code condition} pushes true. */
  public void refuseIf(Code condition) {
    TapeReads.refuseIf(condition).emit(code);
  }

  /**
   * The fields of a struct that lies on the tape in parts, in code that falls back if the value is
   * anything else. Returns null, and emits nothing, for a value that never lies there so.
   */
  public @Nullable FusedRow fieldsOf(Value struct) {
    FusedRow fields = reads.fieldsOf(struct);
    if (fields != null) {
      TapeReads.requireTag(code, struct, Tape.STRUCT);
      TapeReads.requireSpellingsTogether(code, fields);
    }
    return fields;
  }

  /** Makes one field of two, with the first one's name. A record that has both falls back. */
  public FusedRow merge(FusedRow row, int first, int second) {
    Value one = row.valueAt(first);
    Value other = row.valueAt(second);
    refuseIf(Code.of(one.isPresent(), other.isPresent(), CodeBuilder::iand));
    Variable merged = new Variable(code);
    Label lacksOne = code.newLabel();
    Label end = code.newLabel();
    one.isPresent().emit(code);
    code.ifeq(lacksOne);
    merged.assign(one);
    code.goto_(end).labelBinding(lacksOne);
    merged.assign(other);
    code.labelBinding(end);
    return row.merging(second, first, merged.value());
  }

  /** Whether {@link #fieldsOf} gives fields for this value. */
  public boolean hasFields(Value struct) {
    return reads.fieldsOf(struct) != null;
  }

  /**
   * Makes all later code run for each element of a list, and returns that element.
   *
   * @param keepsEmpty whether an empty, null or absent list gives one null, or is filtered out
   */
  public Value forEachElement(FusedRow parent, Value list, boolean keepsEmpty) {
    int frame = code.allocateLocal(TypeKind.INT);
    count("beginFanOut");
    TapeNode element = TapeReads.elementOf(list);
    if (element == null) {
      element = new ComputedNode(this, Kinds.ofObject(Object.class), null);
      Code.of(reads.tape, list.as(Object.class), Code.call(TapeValues.class, "putElements", 2))
          .emit(code);
    } else {
      Code.of(list.tag(), list.bits(), Code.call(TapeValues.class, "firstElement", 2)).emit(code);
    }
    Label body = code.newLabel();
    code.dup().istore(frame).ifne(body);
    if (keepsEmpty) {
      Code.of(reads.tape, Code.call(TapeValues.class, "putLoneFrame", 1)).emit(code);
      code.istore(frame);
    } else {
      filterOut();
    }
    code.labelBinding(body);
    count("countEmitted");

    Label nextElement = code.newLabel();
    next = nextElement;
    loopEnds.push(
        () -> {
          reads.nextElement(code.labelBinding(nextElement), frame);
          code.dup().istore(frame).ifne(body);
        });
    inherited.addAll(parent.values());
    Kinds kinds = element.kinds().without(Tape.ABSENT);
    return reads.valueAt(element, frame, keepsEmpty ? kinds.or(Kinds.of(Tape.NULL)) : kinds);
  }

  /** Whether the value is the same for all children of the innermost fan-out. */
  boolean isInherited(Value value) {
    return inherited.contains(value);
  }

  /**
   * Emits a computation. One on inherited values alone runs just for the first child that needs it.
   *
   * @param operations roughly its size
   * @param body emits it into the given method, from the inputs as that method has them
   */
  public Value compute(
      int operations, List<Value> inputs, BiFunction<FusedMethod, List<Value>, Value> body) {
    inlineOperations += operations;
    boolean isInline = inlineOperations <= MAX_INLINE_OPERATIONS;
    boolean isOfParent = !inputs.isEmpty() && inputs.stream().allMatch(this::isInherited);
    if (isInline && !isOfParent) {
      return body.apply(this, inputs);
    }
    Code saved = hidden.constant(SavedValue.class, new SavedValue());
    Code parent = Code.of(tally, Code.call(Tally.class, "fanOuts", 0));
    Label known = code.newLabel();
    if (isOfParent) {
      Code.of(saved, parent, Code.call(SavedValue.class, "isFor", 1)).emit(code);
      code.ifne(known);
    }
    Arguments arguments = new Arguments(inputs, reads);
    AtomicReference<Kinds> kinds = new AtomicReference<>(Kinds.NONE);
    Code computation =
        block -> {
          Value value =
              body.apply(new FusedMethod(block, hidden, reads, lists, tally), arguments.inside);
          kinds.set(value.detach());
          Code.of(saved, parent, value.tag(), value.bits(), value.object()).emit(block);
          Code.call(SavedValue.class, "set", 4).emit(block);
        };
    arguments.call(hidden, "compute", computation).emit(code);
    code.labelBinding(known);
    Value result =
        new Value(
            kinds.get(),
            Code.of(saved, Code.call(SavedValue.class, "tag", 0)),
            Code.of(saved, Code.call(SavedValue.class, "bits", 0)),
            Code.of(saved, Code.call(SavedValue.class, "object", 0)),
            reads.tape,
            null);
    if (isOfParent) {
      inherited.add(result);
    }
    return result;
  }

  private void count(String method) {
    tally.emit(code);
    Code.call(Tally.class, method, 1).emit(code.loadConstant(step));
  }
}
