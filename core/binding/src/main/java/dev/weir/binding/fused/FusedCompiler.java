package dev.weir.binding.fused;

import dev.weir.api.error.Errors;
import dev.weir.api.error.WeirException;
import dev.weir.api.format.Read;
import dev.weir.api.format.Tape;
import dev.weir.api.sink.BlockBuilder;
import dev.weir.api.sink.encoded.PartsBuilder;
import dev.weir.api.type.Row;
import dev.weir.api.type.Type;
import dev.weir.binding.GlueClass;
import dev.weir.binding.bytecode.Code;
import dev.weir.binding.bytecode.HiddenClass;
import java.lang.classfile.ClassFile;
import java.lang.classfile.attribute.CodeAttribute;
import java.lang.invoke.MethodHandles;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Compiles the fused pipeline of one schema, one chain and one worker's builder. */
public final class FusedCompiler {
  /** HotSpot interprets a longer method for ever, which is slower than the general path. */
  private static final int MAX_METHOD_BYTES = 8_000;

  private static final String TOO_LARGE = "it has too many steps, fields or columns";

  private final Read<Object> schema;
  private final List<FusedStep> steps;
  private final FusedSink sink;

  /** Null if the format has a schema. */
  private final @Nullable SeenFields seen;

  /** The origins of the structs and lists that must be read as plain objects. */
  private final Set<Object> whole = Collections.newSetFromMap(new IdentityHashMap<>());

  public FusedCompiler(Read<Object> schema, List<FusedStep> steps, FusedSink sink) {
    this.schema = schema;
    this.steps = steps;
    this.sink = sink;
    Stream<String> names =
        Stream.concat(
            steps.stream().flatMap(FusedStep::fieldNames), namesIn(sink.table().struct()));
    this.seen = schema instanceof Read.Schemaless<Object> ? new SeenFields(names) : null;
  }

  private static Stream<String> namesIn(Type type) {
    return switch (type) {
      case Type.Struct struct ->
          struct.fields().stream()
              .flatMap(field -> Stream.concat(Stream.of(field.name()), namesIn(field.type())));
      case Type.ListOf list -> namesIn(list.element());
      default -> Stream.empty();
    };
  }

  /** Notes the keys of a record. Returns true if the next compilation may differ from the last. */
  public boolean learn(Row record) {
    return seen != null && seen.add(record);
  }

  /** Throws {@link NotFusable} if no code can be generated. */
  public FusedPipeline compile(Tape tape, Tally tally) {
    try {
      return generate(tape, tally);
    } catch (WeirException refusal) {
      throw new NotFusable(
          refusal.descriptor().equals(Errors.CONFIGURATION_INVALID)
              ? TOO_LARGE
              : "the names of its fields are ambiguous, or collide in a step");
    } catch (IllegalArgumentException _) {
      // The class file API refuses a method or a constant pool that is past the JVM's limits.
      throw new NotFusable(TOO_LARGE);
    }
  }

  /** Generates the code until it uses no struct or list both whole and in parts. */
  private FusedPipeline generate(Tape tape, Tally tally) {
    while (true) {
      TapeInput input = inputOnto(tape);
      GlueClass glue =
          GlueClass.forOneInstance(
              steps.isEmpty() ? MethodHandles.lookup() : steps.getFirst().lookup(), Runnable.class);
      TapeReads reads = new TapeReads(glue, tape);
      TapeLists lists = new TapeLists(reads, whole);
      Code body =
          code -> {
            FusedMethod method =
                new FusedMethod(code, glue, reads, lists, glue.constant(Tally.class, tally));
            method.emit(input.root(), steps, row -> write(row, glue, reads, method));
          };
      glue.publicMethod("run", body, void.class);
      byte[] bytes = glue.bytes();
      List<Object> conflicts =
          Stream.concat(input.nodes().stream(), lists.built().stream())
              .filter(TapeNode::mustBecomeObject)
              .map(node -> node.origin)
              .toList();
      if (!whole.addAll(conflicts)) {
        requireCompilable(bytes);
        Runnable code = (Runnable) HiddenClass.instantiate(glue.define(bytes), List.of());
        return new FusedPipeline(input.reader(), input.root().frame.words, code);
      }
    }
  }

  private TapeInput inputOnto(Tape tape) {
    return seen != null && schema instanceof Read.Schemaless<Object>(_, var onTape)
        ? new SchemalessInput(seen, whole, layout -> onTape.apply(tape, layout))
        : new SchemaInput(schema, tape, whole);
  }

  /** Writes a row, and pushes the builder's size. */
  private Code write(FusedRow row, GlueClass glue, TapeReads reads, FusedMethod method) {
    Code builder = glue.constant(BlockBuilder.class, sink.builder());
    return Code.of(
        sink.builder() instanceof PartsBuilder encoded
            ? new PartWrites(glue, reads, encoded.parts()).row(row)
            : new ColumnWrites(glue, reads, method, sink.table().ignoresUnknownFields())
                .row(row, sink.table().struct(), sink.builder()),
        builder,
        Code.call(BlockBuilder.class, "endRow", 0),
        builder,
        Code.call(BlockBuilder.class, "estimatedBytes", 0));
  }

  private static void requireCompilable(byte[] bytes) {
    boolean isTooLong =
        ClassFile.of().parse(bytes).methods().stream()
            .filter(method -> !method.methodName().stringValue().startsWith("<"))
            .flatMap(method -> method.code().stream())
            .anyMatch(code -> ((CodeAttribute) code).codeLength() > MAX_METHOD_BYTES);
    if (isTooLong) {
      throw new NotFusable(TOO_LARGE);
    }
  }
}
