package dev.weir.binding.fused;

import static dev.weir.binding.bytecode.Bytecode.signature;
import static java.lang.classfile.ClassFile.ACC_PRIVATE;
import static java.lang.classfile.ClassFile.ACC_STATIC;

import dev.weir.api.format.Read;
import dev.weir.api.format.Tape;
import dev.weir.api.type.Type;
import dev.weir.binding.DecoderGenerator;
import dev.weir.binding.GlueClass;
import dev.weir.binding.Primitives;
import dev.weir.binding.bytecode.Code;
import dev.weir.binding.bytecode.HiddenClass;
import java.lang.classfile.CodeBuilder;
import java.lang.classfile.Label;
import java.lang.classfile.TypeKind;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.SequencedMap;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.ToDoubleFunction;
import java.util.function.ToIntFunction;
import java.util.function.ToLongBiFunction;
import java.util.function.ToLongFunction;
import java.util.stream.Gatherers;
import org.jspecify.annotations.Nullable;

/**
 * Generates the code that decodes a schema onto the tape. It reads every field, as the general path
 * does, so both refuse the same payloads. Each method takes the cursor, the depth of recursion, and
 * the position of the current frame.
 */
final class SchemaInput implements TapeInput {
  /** The JIT compiles a few fields at a time, as for {@link ColumnWrites}. */
  private static final int FIELDS_PER_METHOD = 10;

  private static final int FRAME = 2;

  private final GlueClass glue = new GlueClass(Consumer.class);
  private final DecoderGenerator<Object> objects = new DecoderGenerator<>(glue);
  private final Set<Object> whole;
  private final Code tape;
  private final Code words;
  private final List<Node> nodes = new ArrayList<>();

  /** {@code whole} has the nodes of the schema that are read as plain objects. */
  SchemaInput(Read<Object> schema, Tape tape, Set<Object> whole) {
    this.whole = whole;
    this.tape = glue.constant(Tape.class, tape);
    this.words = glue.constant(long[].class, tape.words());
    Code read = method(read(schema, newNode(schema, new TapeNode.Frame(0))));
    Code arguments = code -> code.aload(1).iconst_0().iconst_0();
    glue.publicMethod("accept", Code.of(arguments, read), void.class, Object.class);
  }

  @Override
  public TapeNode root() {
    return nodes.getFirst();
  }

  @Override
  public List<? extends TapeNode> nodes() {
    return nodes;
  }

  @Override
  @SuppressWarnings("unchecked")
  public Consumer<Object> reader() {
    return (Consumer<Object>) HiddenClass.instantiate(glue.define(), List.of());
  }

  private Node newNode(Read<Object> origin, TapeNode.Frame frame) {
    if (nodes.size() == MAX_NODES) {
      throw new NotFusable("its schema has over " + MAX_NODES + " fields");
    }
    Node node = new Node(origin, frame);
    node.offset();
    nodes.add(node);
    return node;
  }

  /** Reads a value, or one branch of a union, into the node. */
  private Code read(Read<Object> value, Node node) {
    if (whole.contains(value)) {
      return object(value, node);
    }
    return switch (value) {
      case Read.OfBoolean<Object>(var read) ->
          put(node, Tape.BOOL, objects.leaf(Predicate.class, "test", read));
      case Read.OfLong<Object> number -> put(node, Tape.LONG, number(number));
      case Read.Converted<Object>(Read.OfLong<Object> number, Type.Int to)
          when to.valueClass() == Long.class ->
          put(node, Tape.LONG, Code.of(number(number), Primitives.checkRange(to, glue)));
      case Read.OfDouble<Object>(var type, var read) ->
          put(
              node,
              type.equals(Type.FLOAT32) ? Tape.FLOAT : Tape.DOUBLE,
              objects.leaf(ToDoubleFunction.class, "applyAsDouble", read));
      case Read.OfText<Object>(_, var slice) ->
          put(
              node,
              Tape.TEXT,
              Code.of(
                  glue.constant(ToLongBiFunction.class, slice),
                  code -> code.aload(0),
                  tape,
                  Code.call(ToLongBiFunction.class, "applyAsLong", 2)));
      case Read.Null<Object> _ -> put(node, Tape.NULL, null);
      case Read.Failing<Object> _ -> Code.throwing(Code.call(Tape.class, "fallback", 0));
      case Read.Union<Object>(var branch, var branches) ->
          Code.of(
              objects.leaf(ToIntFunction.class, "applyAsInt", branch),
              DecoderGenerator.choose(branches.stream().map(each -> read(each, node)).toList()));
      case Read.Fields<Object>(var members) -> struct(members, node);
      case Read.Elements<Object>(var nextRun, var element) -> list(nextRun, element, node);
      default -> object(value, node);
    };
  }

  private Code number(Read.OfLong<Object> number) {
    return objects.leaf(ToLongFunction.class, "applyAsLong", number.read());
  }

  private Code put(Node node, int tag, @Nullable Code value) {
    node.kinds = node.kinds.or(Kinds.of(tag));
    Code putTag = store(node, 0, code -> code.loadConstant((long) tag));
    return Code.of(
        value == null ? Code.NOTHING : store(node, 1, Code.of(value, Value.toBits(tag))),
        // A value's only possible tag is not read. But a fan-out may add a null to its elements.
        code ->
            (node.kinds.tags() == 1 << tag && !node.isElement() ? Code.NOTHING : putTag)
                .emit(code));
  }

  private Code store(Node node, int word, Code value) {
    return Code.of(
        words,
        code -> code.iload(FRAME).loadConstant(node.offset() + word).iadd(),
        value,
        CodeBuilder::lastore);
  }

  private Code object(Read<Object> value, Node node) {
    Class<?> type =
        switch (value) {
          case Read.OfObject<Object> leaf -> leaf.type().valueClass();
          case Read.Converted<Object> leaf -> leaf.type().valueClass();
          default -> Object.class;
        };
    node.kinds = node.kinds.or(Kinds.ofObject(type));
    return Code.of(tapeAnd(node), objects.readPlain(value), Code.call(Tape.class, "putObject", 2));
  }

  private Code struct(List<Read.Member<Object>> members, Node node) {
    if (node.fields != null) {
      // A union of several structs.
      node.markUsedWhole();
    }
    SequencedMap<String, Node> fields = new LinkedHashMap<>();
    node.fields = fields;
    List<Code> steps = new ArrayList<>(List.of(put(node, Tape.STRUCT, null)));
    for (Read.Member<Object> member : members) {
      if (member.read() instanceof Read.Skip<Object>) {
        steps.add(objects.skip(member.read()));
      } else {
        Node field = newNode(member.read(), node.frame);
        fields.put(member.name(), field);
        steps.add(read(member.read(), field));
      }
    }
    return Code.of(
        steps.stream()
            .gather(Gatherers.windowFixed(FIELDS_PER_METHOD))
            .map(some -> inMethod(Code.of(Code.TOO_LONG_TO_INLINE, Code.of(some))))
            .toList());
  }

  private Code list(ToIntFunction<Object> nextRun, Read<Object> elements, Node node) {
    if (node.element != null) {
      node.markUsedWhole();
    }
    Node element = newNode(elements, TapeNode.Frame.ofElements());
    node.element = element;
    node.kinds = node.kinds.or(Kinds.of(Tape.LIST));
    Code count = objects.leaf(ToIntFunction.class, "applyAsInt", nextRun);
    Code readElement = read(elements, element);
    return inMethod(
        code -> {
          int left = code.allocateLocal(TypeKind.INT);
          Label end = code.newLabel();
          Code.of(tapeAnd(node), Code.call(Tape.class, "putList", 1)).emit(code);
          Label run = code.istore(FRAME).newBoundLabel();
          count.emit(code);
          Label next = code.dup().istore(left).ifeq(end).newBoundLabel();
          tape.emit(code);
          code.iload(FRAME).loadConstant(element.frame.words);
          Code.call(Tape.class, "addElement", 2).emit(code);
          readElement.emit(code.istore(FRAME));
          code.iinc(left, -1).iload(left).ifgt(next).goto_(run).labelBinding(end);
        });
  }

  /** Pushes the tape, and the node's position on it. */
  private Code tapeAnd(Node node) {
    return Code.of(tape, code -> code.iload(FRAME).loadConstant(node.offset()).iadd());
  }

  private Code inMethod(Code body) {
    return Code.of(code -> code.aload(0).iload(1).iload(FRAME), method(body));
  }

  private Code method(Code body) {
    String name = glue.newName("tape");
    Class<?>[] parameters = {Object.class, int.class, int.class};
    glue.method(name, ACC_PRIVATE | ACC_STATIC, body, void.class, parameters);
    return code -> code.invokestatic(glue.self(), name, signature(void.class, parameters));
  }

  private static final class Node extends TapeNode {
    Kinds kinds = Kinds.NONE;
    @Nullable SequencedMap<String, Node> fields;
    @Nullable Node element;

    Node(Read<Object> origin, Frame frame) {
      super(origin, frame);
    }

    @Override
    Kinds kinds() {
      return kinds;
    }

    @Override
    @Nullable SequencedMap<String, Node> fields() {
      return fields;
    }

    @Override
    @Nullable Node element() {
      return element;
    }

    @Override
    boolean hasParts() {
      return fields != null || element != null;
    }
  }
}
