package dev.weir.binding;

import static dev.weir.api.type.Type.Simple.ANY;
import static dev.weir.binding.bytecode.Bytecode.describe;
import static dev.weir.binding.bytecode.Bytecode.signature;
import static java.lang.classfile.ClassFile.ACC_PRIVATE;
import static java.lang.classfile.ClassFile.ACC_STATIC;
import static java.lang.constant.ConstantDescs.CD_Object;

import dev.weir.api.error.WeirException;
import dev.weir.api.format.Read;
import dev.weir.api.type.FieldNames;
import dev.weir.api.type.Row;
import dev.weir.api.type.Type;
import dev.weir.binding.JavaType.Use;
import dev.weir.binding.PlainReaders.CursorReader;
import dev.weir.binding.bytecode.Code;
import dev.weir.binding.bytecode.HiddenClass;
import dev.weir.binding.conversion.ContainerConversions;
import dev.weir.binding.conversion.ConversionErrors;
import dev.weir.binding.conversion.FixedList;
import java.lang.classfile.CodeBuilder;
import java.lang.classfile.Label;
import java.lang.classfile.TypeKind;
import java.lang.classfile.instruction.SwitchCase;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.function.ToDoubleFunction;
import java.util.function.ToIntFunction;
import java.util.function.ToLongFunction;

/**
 * Generates a decoder. Each pair of a schema node and a Java type becomes one static method, which
 * takes the cursor and the recursion depth. So no method grows with the schema, and the JIT can
 * inline the hot ones.
 */
public final class DecoderGenerator<C> {
  private static final Code CURSOR = code -> code.aload(0);
  private static final Code CURSOR_AND_DEPTH = code -> code.aload(0).iload(1);

  private final GlueClass glue;
  private final PlainReaders<C> plain = new PlainReaders<>(/* builds= */ true);
  private final PlainReaders<C> skipping = new PlainReaders<>(/* builds= */ false);
  private final IdentityHashMap<Read<C>, Map<Use, Code>> calls = new IdentityHashMap<>();

  DecoderGenerator() {
    this(new GlueClass(Decoder.class));
  }

  /**
   * Adds its methods to this class. The fragments take the cursor and depth from locals 0 and 1.
   */
  public DecoderGenerator(GlueClass glue) {
    this.glue = glue;
  }

  @SuppressWarnings("unchecked")
  <T> Decoder<C, T> generate(Read<C> root, Shape<T> shape) {
    return (Decoder<C, T>) HiddenClass.instantiate(plan(root, shape).define(), List.of());
  }

  GlueClass plan(Read<C> root, Shape<?> shape) {
    Code call = method(root, new Use(shape.javaType(), false));
    glue.publicMethod(
        "decode", Code.of(code -> code.aload(1).iconst_0(), call), Object.class, Object.class);
    return glue;
  }

  /** Leaves the node's value on the stack. */
  Code read(Read<C> node, Use target) {
    return Code.of(CURSOR_AND_DEPTH, method(node, target));
  }

  /** Leaves the node's plain value on the stack. */
  public Code readPlain(Read<C> node) {
    return read(node, Use.ANY);
  }

  public Code skip(Read<C> node) {
    String name = glue.newName("skip");
    define(name, void.class, Code.of(run(skipping.of(node).reader()), CodeBuilder::pop));
    return Code.of(CURSOR_AND_DEPTH, call(name, void.class));
  }

  private Code method(Read<C> node, Use target) {
    Map<Use, Code> known = calls.computeIfAbsent(node, _ -> new HashMap<>());
    Code call = known.get(target);
    if (call != null) {
      return call;
    }
    String name = glue.newName("read");
    Class<?> result = target.javaType().erased();
    call = call(name, result);
    known.put(target, call);
    try {
      define(name, result, body(node, target));
      return call;
    } catch (WeirException refusal) {
      // Define the method anyway: a union may accept a branch that does not fit, and a recursive
      // node may already call it.
      known.remove(target);
      define(name, result, failing(refusal));
      throw refusal;
    }
  }

  private Code call(String name, Class<?> result) {
    return code -> code.invokestatic(glue.self(), name, signature(result, Object.class, int.class));
  }

  private void define(String name, Class<?> result, Code body) {
    glue.method(name, ACC_PRIVATE | ACC_STATIC, body, result, Object.class, int.class);
  }

  private Code body(Read<C> node, Use target) {
    JavaType type =
        target.javaType() instanceof JavaType.Enclosing(RecordType record)
            ? record
            : target.javaType();
    return switch (node) {
      case Read.OfBoolean<C>(var read) ->
          primitive(Type.BOOL, leaf(Predicate.class, "test", read), type);
      case Read.OfLong<C>(var from, var read) ->
          primitive(from, leaf(ToLongFunction.class, "applyAsLong", read), type);
      case Read.OfDouble<C>(var from, var read) ->
          primitive(from, leaf(ToDoubleFunction.class, "applyAsDouble", read), type);
      case Read.OfObject<C>(var from, var read, _) ->
          object(from, from == ANY, leaf(Function.class, "apply", read), target);
      case Read.OfText<C> text -> body(text.plain(), target);
      case Read.Null<C> _ -> nullInto(target);
      case Read.Failing<C>(var failure) -> throwing(failure);
      case Read.Union<C> union -> union(union, target);
      case Read.Recursive<C>(var enclosing) ->
          Code.of(
              CURSOR_AND_DEPTH,
              Code.call(Glue.class, "recurse", 1),
              method(enclosing.get(), target));
      case Read.Fields<C> fields when type instanceof RecordType record ->
          new RecordReadPlanner<>(this, glue, record).plan(fields);
      // A wider struct would make a method too long to be compiled.
      case Read.Fields<C> fields
          when type instanceof JavaType.Plain
              && fields.members().size() <= EncoderGenerator.MAX_FIELDS ->
          row(fields.members());
      case Read.Elements<C> _ when type.equals(JavaType.Plain.ANY) ->
          body(node, new Use(new JavaType.ListOf(Use.ANY), false));
      case Read.Elements<C>(var nextRun, var element) when type instanceof JavaType.ListOf list ->
          Code.of(
              runs(nextRun, List.of(read(element, list.element()))),
              Code.call(FixedList.class, "wrap", 2));
      case Read.Entries<C>(var nextRun, var key, var value)
          when type instanceof JavaType.MapOf map ->
          Code.of(
              runs(
                  nextRun, List.of(read(key, new Use(map.key(), false)), read(value, map.value()))),
              Code.call(ContainerConversions.class, "mapOf", 2));
      default -> {
        PlainReaders.Typed<C> typed = plain.of(node);
        yield object(typed.type(), typed.nullable(), run(typed.reader()), target);
      }
    };
  }

  /** Reads the fields into local variables, and then builds a {@link Row}. */
  private Code row(List<Read.Member<C>> members) {
    List<String> kept = new ArrayList<>();
    List<Code> steps = new ArrayList<>();
    List<Code> loads = new ArrayList<>();
    int[] slots = new int[members.size()];
    for (Read.Member<C> member : members) {
      if (member.read() instanceof Read.Skip<C>) {
        steps.add(skip(member.read()));
      } else {
        int index = kept.size();
        kept.add(member.name());
        steps.add(Code.of(read(member.read(), Use.ANY), code -> code.astore(slots[index])));
        loads.add(code -> code.aload(slots[index]));
      }
    }
    return Code.of(
        code -> Arrays.setAll(slots, _ -> code.allocateLocal(TypeKind.REFERENCE)),
        glue.eachField(steps, members.stream().map(Read.Member::name).toList()),
        glue.constant(FieldNames.class, FieldNames.of(kept)),
        // Allocated last, so that the JIT fills the array with plain stores.
        Code.array(loads),
        Code.call(Row.class, "wrap", 2));
  }

  /** Calls one of the schema's functions on the cursor. */
  public Code leaf(Class<?> function, String method, Object instance) {
    return Code.of(glue.constant(function, instance), CURSOR, Code.call(function, method, 1));
  }

  private Code run(CursorReader<C> reader) {
    return Code.of(
        glue.constant(CursorReader.class, reader),
        CURSOR_AND_DEPTH,
        Code.call(CursorReader.class, "read", 2));
  }

  private Code primitive(Type from, Code read, JavaType target) {
    Class<?> carrier = Primitives.carrier(from);
    Code direct = Primitives.convert(from, target.type(), glue);
    if (direct != null && target instanceof JavaType.Scalar scalar) {
      Class<?> converted = Primitives.carrier(scalar.type());
      return Code.of(read, direct, Primitives.fromCarrier(converted, scalar.declared()));
    }
    return Code.of(read, Primitives.fromCarrier(carrier, from.valueClass()), convert(from, target));
  }

  private Code object(Type from, boolean nullable, Code read, Use target) {
    Code convert = convert(from, target.javaType());
    return Code.of(read, nullable ? Code.ifNull(nullInto(target), convert) : convert);
  }

  private Code convert(Type from, JavaType target) {
    return Code.of(glue.convert(target.from(from)), Code.unbox(target.erased()));
  }

  private static Code nullInto(Use target) {
    return target.nullable()
        ? CodeBuilder::aconst_null
        : Code.throwing(Code.call(ConversionErrors.class, "nullValue", 0));
  }

  private Code throwing(Supplier<WeirException> failure) {
    return Code.throwing(
        Code.of(
            glue.constant(Supplier.class, failure),
            Code.call(Supplier.class, "get", 0),
            Code.cast(WeirException.class)));
  }

  private Code failing(WeirException refusal) {
    // Copy it now, because callers add to the exception's path as it propagates.
    WeirException copy = ConversionErrors.perValue(refusal);
    return throwing(() -> ConversionErrors.perValue(copy));
  }

  private Code union(Read.Union<C> union, Use target) {
    List<Code> branches = new ArrayList<>();
    WeirException refusal = null;
    boolean fits = false;
    for (Read<C> branch : union.branches()) {
      try {
        branches.add(read(branch, target));
        fits |= !(branch instanceof Read.Null<C> || branch instanceof Read.Failing<C>);
      } catch (WeirException mismatch) {
        branches.add(failing(mismatch));
        refusal = refusal == null ? mismatch : refusal;
      }
    }
    if (refusal != null && !fits) {
      throw refusal;
    }
    return Code.of(leaf(ToIntFunction.class, "applyAsInt", union.branch()), choose(branches));
  }

  /** Runs the branch whose index is on the stack. */
  public static Code choose(List<Code> branches) {
    return code -> {
      List<SwitchCase> cases = new ArrayList<>();
      for (int i = 0; i < branches.size(); i++) {
        cases.add(SwitchCase.of(i, code.newLabel()));
      }
      if (cases.isEmpty()) {
        code.aconst_null().athrow(); // No index is valid, so the format has thrown already.
        return;
      }
      Label end = code.newLabel();
      code.lookupswitch(cases.getLast().target(), cases.subList(0, cases.size() - 1));
      for (int i = 0; i < branches.size(); i++) {
        code.labelBinding(cases.get(i).target());
        branches.get(i).emit(code);
        code.goto_(end);
      }
      code.labelBinding(end);
    };
  }

  /** Reads all items of a list or map, and leaves an array of them and their count on the stack. */
  private Code runs(ToIntFunction<C> nextRun, List<Code> parts) {
    Code count = leaf(ToIntFunction.class, "applyAsInt", nextRun);
    return code -> {
      int items = code.allocateLocal(TypeKind.REFERENCE);
      int size = code.allocateLocal(TypeKind.INT);
      int limit = code.allocateLocal(TypeKind.INT);
      Label end = code.newLabel();
      code.getstatic(describe(Glue.class), "NO_ITEMS", CD_Object.arrayType()).astore(items);
      code.iconst_0().istore(size);
      Label run = code.newBoundLabel();
      count.emit(code);
      code.loadConstant(parts.size()).imul().iload(size).iadd().istore(limit);
      code.iload(size).iload(limit).if_icmpeq(end);
      code.aload(items).iload(limit);
      Code.call(Glue.class, "ensureCapacity", 2).emit(code);
      code.astore(items);
      Label item = code.newBoundLabel();
      for (Code part : parts) {
        code.aload(items).iload(size);
        part.emit(code);
        code.aastore().iinc(size, 1);
      }
      code.iload(size).iload(limit).if_icmplt(item).goto_(run);
      code.labelBinding(end).aload(items).iload(size);
    };
  }
}
