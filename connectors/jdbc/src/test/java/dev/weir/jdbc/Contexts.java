package dev.weir.jdbc;

import dev.weir.api.error.WeirException;
import dev.weir.api.factory.FactoryContext;
import dev.weir.api.format.RowFormat;
import dev.weir.api.sink.ChangeLayout;
import dev.weir.api.sink.SinkConnection;
import dev.weir.api.sink.WriteResult;
import dev.weir.api.type.Field;
import dev.weir.api.type.Row;
import dev.weir.api.type.Type;
import dev.weir.testkit.TestContext;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;

/** What the engine and a pipeline file tell the sink. */
final class Contexts {
  private Contexts() {}

  static SinkConnection<?> connect(JdbcSettings.Builder settings, Type.Struct rows, boolean check) {
    TestContext context = new TestContext(Path.of("unused")).withRecordType(rows);
    return new JdbcSink(settings.build()).connect(check ? context.asCheck() : context);
  }

  static Type.Struct describe(JdbcSettings.Builder settings, Type.Struct rows, boolean check) {
    try (SinkConnection<?> sink = connect(settings, rows, check)) {
      return sink.describe().struct();
    }
  }

  /** How a table of the key {@code id} and a column {@code v} is described, if it may grow. */
  static Type.Struct keyAndOptional(Type id, Type v) {
    return new Type.Struct(List.of(Field.of("id", id), new Field("v", v, true, true)), true);
  }

  /** Writes deletes of these ids, in one call. */
  static Map<Integer, WeirException> refusedDeletes(JdbcSettings.Builder builder, long... ids) {
    JdbcSettings settings = builder.build();
    List<Row> deletes =
        LongStream.of(ids).mapToObj(id -> Row.of("id", id, ChangeLayout.DELETED, true)).toList();
    TestContext ofChanges = new TestContext(Path.of("unused")).asChangeStream();
    try (JdbcWriter writer = new JdbcWriter(settings, Dialect.of(settings.url()), ofChanges)) {
      return ((WriteResult.RowsRejected) writer.write(deletes, "token")).rows();
    }
  }

  static FactoryContext in(Path directory) {
    return new OfFactory(directory);
  }

  private record OfFactory(Path directory) implements FactoryContext {
    @Override
    public RowFormat writerFor(String fileExtension) {
      throw new UnsupportedOperationException();
    }
  }
}
