package dev.weir.clickhouse;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.api.error.FailureClass;
import dev.weir.api.error.WeirException;
import dev.weir.api.type.Type;
import dev.weir.binding.conversion.Conversion;
import dev.weir.fuzz.Oracle;
import java.io.IOException;
import java.util.Arrays;

/** What a ClickHouse server, or something in its place, may answer. */
public final class ClickHouseTargets {
  private ClickHouseTargets() {}

  public static void type(byte[] input, Oracle oracle) throws IOException {
    String spelling = new String(input, UTF_8);
    ColumnType type = oracle.attempt(() -> ColumnTypes.of(spelling, Type.ANY), Oracle.SCHEMA);
    if (type != null) {
      type.newBuilder(new Buffers()).writer();
      Conversion.between(Type.ANY, type.type());
    }
  }

  /** The body of a reply, taken as the description of a table and as a refusal. */
  public static void reply(byte[] input, Oracle oracle) throws IOException {
    Reply reply = new Reply(200, null, input, true);
    oracle.attempt(() -> TableDefinition.of(reply.rows(), "MergeTree", ""), "transport.");
    for (String header : Arrays.asList(null, reply.text())) {
      WeirException failure = new Refusal(new Reply(500, header, input, true)).ofQuery();
      if (failure.failureClass() == FailureClass.RECORD) {
        throw new AssertionError("A query has no rows to blame", failure);
      }
    }
  }
}
