package dev.weir.binding;

import static dev.weir.api.error.Errors.CONFIGURATION_INVALID;
import static dev.weir.api.error.Errors.DECODE_FAILED;
import static dev.weir.binding.Failures.assertFails;
import static dev.weir.binding.ListCursor.ANY;
import static dev.weir.binding.ListCursor.LONG;
import static dev.weir.binding.ListCursor.decode;
import static dev.weir.binding.ListCursor.struct;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.weir.api.format.Read;
import dev.weir.api.sink.BlockBuilder;
import dev.weir.api.sink.Write;
import dev.weir.api.type.Field;
import dev.weir.api.type.Row;
import dev.weir.api.type.Type;
import java.io.IOException;
import java.lang.classfile.Attributes;
import java.lang.classfile.ClassFile;
import java.lang.classfile.MethodModel;
import java.lang.ref.WeakReference;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Wide, package-private records that are compiled here and live in a class loader of their own. */
final class GeneratedCodeTest {
  private static final int JIT_LIMIT_BYTES = 8_000;
  private static final int WIDEST = 254;

  @TempDir static Path classes;

  @BeforeAll
  static void compileRecords() throws IOException {
    Path source = classes.resolve("Records.java");
    Files.writeString(
        source,
        "package wide;"
            + declare("Part", "int", 250)
            + declare("Widest", "int", WIDEST)
            + declare("Broad", "Part", 21)
            + declare("Vast", "Part", 24)
            + declare("Whole", "Part", 4));
    assertThat(
            ToolProvider.getSystemJavaCompiler()
                .run(null, null, null, "-proc:none", source.toString(), "-d", classes.toString()))
        .isZero();
  }

  @Test
  void aThousandColumnsPassThroughNestedRecords() throws Exception {
    try (URLClassLoader loader = newLoader()) {
      Class<?> whole = loader.loadClass("wide.Whole");
      Read<ListCursor> schema = fields(fields(LONG, 250), 4);
      Type part = Type.Struct.of(columns(Type.INT16, 250));
      CallTable table = new CallTable(columns(part, 4));

      assertThat(table.encode(decode(schema, whole, numbers(1_000))))
          .containsExactly(numbers(1_000));

      Shape<?> shape = Shape.of(whole);
      BlockBuilder<?> builder = table.newBuilder(table.struct());
      assertCompilable(new DecoderGenerator<ListCursor>().plan(schema, shape));
      assertCompilable(
          new EncoderGenerator(Encoder.class, false)
              .planRecords(
                  (RecordType) shape.javaType(),
                  table.struct(),
                  builder,
                  (Write.Fields) builder.writer()));
    }
  }

  @Test
  void aThousandColumnsMayAllBeNullableAndOptional() throws Exception {
    List<Field> fields =
        Stream.of(columns(Type.INT16, 250)).map(field -> field.orNull().orAbsent()).toList();
    CallTable table = new CallTable(columns(new Type.Struct(fields, false), 4));
    try (URLClassLoader loader = newLoader()) {
      Object whole =
          decode(fields(fields(LONG, 250), 4), loader.loadClass("wide.Whole"), numbers(1_000));
      assertThat(table.encode(whole)).hasSize(3_000).endsWith("<present>", "<value>", 999L);
    }
  }

  @Test
  void fiveThousandColumnsFitOneEncoder() throws Exception {
    CallTable table = new CallTable(columns(Type.Struct.of(columns(Type.INT64, 250)), 21));
    try (URLClassLoader loader = newLoader()) {
      Object broad =
          decode(fields(fields(LONG, 250), 21), loader.loadClass("wide.Broad"), numbers(5_250));
      assertThat(table.encode(broad)).isEqualTo(List.of(numbers(5_250)));
    }
  }

  @Test
  void everyColumnOfAWideRowMayHoldNestedLists() {
    Type lists = new Type.ListOf(new Type.ListOf(new Type.ListOf(Type.INT16, true), true), true);
    CallTable table =
        new CallTable(
            Stream.of(columns(lists, EncoderGenerator.MAX_FIELDS))
                .map(field -> field.orNull().orAbsent())
                .toArray(Field[]::new));

    assertThat(table.encode(Row.of("c0", List.of(List.of(List.of(7L))))))
        .containsSequence(7L, "<list of 1>", "<list of 1>", "<list of 1>", "<absent>");
  }

  @Test
  void aRecordTooLargeForOneClassIsRefused() throws Exception {
    CallTable table = new CallTable(columns(Type.Struct.of(columns(Type.INT16, 250)), 24));
    try (URLClassLoader loader = newLoader()) {
      Shape<?> shape = Shape.of(loader.loadClass("wide.Vast"));
      assertFails(CONFIGURATION_INVALID, null, () -> Binder.encoders(shape, table).get());
    }
  }

  @Test
  void aThousandColumnsPassThroughARow() {
    Row row = decode(fields(LONG, 1_000), Row.class, numbers(1_000));
    assertThat(new CallTable(columns(Type.INT16, 1_000)).encode(row))
        .containsExactly(numbers(1_000));
  }

  @Test
  void theWidestRecordIsPickedFromAmongThousandsOfFields() throws Exception {
    List<Read.Member<ListCursor>> members = new ArrayList<>();
    for (int i = 0; i < WIDEST * 20; i++) {
      members.add(new Read.Member<>(i % 20 == 0 ? "c" + i / 20 : "skipped" + i, LONG));
    }
    Read<ListCursor> schema = new Read.Fields<>(members);
    try (URLClassLoader loader = newLoader()) {
      Class<?> widest = loader.loadClass("wide.Widest");
      Object record = decode(schema, widest, numbers(members.size()));

      assertThat(new CallTable(columns(Type.INT16, WIDEST)).encode(record))
          .isEqualTo(IntStream.range(0, WIDEST).mapToObj(i -> i * 20L).toList());
      assertThat(decode(ANY, widest, Binder.plainValue(record))).isEqualTo(record);
      assertCompilable(new DecoderGenerator<ListCursor>().plan(schema, Shape.of(widest)));
      assertFails(
          DECODE_FAILED,
          "skipped2",
          () -> decode(schema, widest, 0, 1, DECODE_FAILED.because("cut")));
    }
  }

  @Test
  void generatedClassesAreUnloadedWhileTheirShapeLivesOn() {
    record Id(long id) {}
    Shape<Id> shape = Shape.of(Id.class);
    List<WeakReference<Class<?>>> generated =
        List.of(
            new WeakReference<>(Binder.decoder(struct("id", LONG), shape).getClass()),
            new WeakReference<>(
                Binder.encoders(shape, new CallTable(Field.of("id", Type.INT64)))
                    .get()
                    .getClass()));
    await()
        .until(
            () -> {
              System.gc();
              return generated.stream().allMatch(type -> type.refersTo(null));
            });
    assertThat(shape.type()).isEqualTo(Id.class);
  }

  private static void assertCompilable(GlueClass glue) {
    for (MethodModel method : ClassFile.of().parse(glue.bytes()).methods()) {
      String name = method.methodName().stringValue();
      boolean runsOnce = name.startsWith("<");
      if (!runsOnce) {
        assertThat(method.findAttribute(Attributes.code()).orElseThrow().codeLength())
            .as(name)
            .isLessThan(JIT_LIMIT_BYTES);
      }
    }
  }

  private static URLClassLoader newLoader() throws IOException {
    return new URLClassLoader(new URL[] {classes.toUri().toURL()}, null);
  }

  private static String declare(String name, String type, int count) {
    return IntStream.range(0, count)
        .mapToObj(i -> type + " c" + i)
        .collect(Collectors.joining(", ", "record " + name + "(", ") {}"));
  }

  private static Read<ListCursor> fields(Read<ListCursor> each, int count) {
    return new Read.Fields<>(
        IntStream.range(0, count).mapToObj(i -> new Read.Member<>("c" + i, each)).toList());
  }

  private static Field[] columns(Type each, int count) {
    return IntStream.range(0, count).mapToObj(i -> Field.of("c" + i, each)).toArray(Field[]::new);
  }

  private static Object[] numbers(int count) {
    return IntStream.range(0, count).asLongStream().boxed().toArray();
  }
}
