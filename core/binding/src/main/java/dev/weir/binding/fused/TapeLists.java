package dev.weir.binding.fused;

import static java.util.Objects.requireNonNull;

import dev.weir.api.format.Tape;
import dev.weir.binding.bytecode.Code;
import java.lang.classfile.CodeBuilder;
import java.lang.classfile.TypeKind;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Emits loops over the lists on the tape, and builds new lists there. */
public final class TapeLists {
  private final TapeReads reads;
  private final Set<Object> whole;
  private final List<TapeNode> built = new ArrayList<>();

  /** {@code whole} has the origins of the lists that must be plain objects. */
  TapeLists(TapeReads reads, Set<Object> whole) {
    this.reads = reads;
    this.whole = whole;
  }

  /** Whether the value is expected to be a list that lies on the tape in parts. */
  public boolean hasElements(Value list) {
    Value.Place place = list.place();
    return place != null && place.node().isUsuallyList() && TapeReads.elementOf(list) != null;
  }

  /** Emits a body for each element of such a list. The code falls back for any other value. */
  public void forEach(CodeBuilder code, Value list, Consumer<Value> body) {
    TapeNode element = requireNonNull(TapeReads.elementOf(list));
    TapeReads.requireTag(code, list, Tape.LIST);
    reads.forEachFrame(
        code,
        Code.of(list.bits(), CodeBuilder::l2i),
        frame -> body.accept(reads.valueAt(element, frame).orNull()));
  }

  /** Emits the count of such a list's elements, and returns the local that holds it as an int. */
  public int count(CodeBuilder code, Value list, Consumer<Value> body) {
    int size = code.allocateLocal(TypeKind.INT);
    forEach(
        code.iconst_0().istore(size),
        list,
        element -> {
          body.accept(element);
          code.iinc(size, 1);
        });
    return size;
  }

  /**
   * Emits the start of a new list.
   *
   * @param origin stands for this list in each compilation
   * @return null, with nothing emitted, if some code needs the list as a plain object
   */
  public @Nullable Builder newList(CodeBuilder code, Object origin) {
    return whole.contains(origin) ? null : new Builder(code, origin);
  }

  List<TapeNode> built() {
    return built;
  }

  /** Emits the code that appends to a new list. */
  public final class Builder {
    private final CodeBuilder code;
    private final ComputedNode list;
    private final ComputedNode element;
    private final int frame;
    private final int link;

    private Builder(CodeBuilder code, Object origin) {
      this.code = code;
      this.element = new ComputedNode(origin, Kinds.NONE, null);
      this.list = new ComputedNode(origin, Kinds.of(Tape.LIST), element);
      this.frame = code.allocateLocal(TypeKind.INT);
      this.link = code.allocateLocal(TypeKind.INT);
      built.add(list);
      Code.of(reads.tape, Code.call(TapeValues.class, "putLoneFrame", 1)).emit(code);
      reads.tape.emit(code.istore(frame));
      Code.call(Tape.class, "putList", 1)
          .emit(code.iload(frame).loadConstant(list.offset()).iadd());
      code.istore(link);
    }

    public void add(Value value) {
      element.kinds = element.kinds.or(value.orNull().detach());
      Code.of(reads.tape, block -> block.iload(link), value.tag(), value.bits(), value.object())
          .emit(code);
      Code.call(TapeValues.class, "append", 5).emit(code);
      code.istore(link);
    }

    public Value build() {
      return reads.valueAt(list, frame);
    }
  }
}
