package dev.weir.clickhouse;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.api.error.FailureClass;
import dev.weir.api.error.WeirException;
import dev.weir.api.type.Type;
import dev.weir.binding.conversion.Conversion;
import dev.weir.fuzz.Oracle;
import dev.weir.toolkit.net.HttpReply;
import java.io.IOException;
import java.util.List;
import java.util.Map;

/** Fuzzes the replies of a ClickHouse server, or of a proxy in front of it. */
public final class ClickHouseTargets {
  private ClickHouseTargets() {}

  public static void type(byte[] input, Oracle oracle) throws IOException {
    String spelling = new String(input, UTF_8);
    NativeType type = oracle.attempt(() -> NativeTypes.of(spelling, Type.ANY), Oracle.SCHEMA);
    if (type != null) {
      type.newBuilder(new ColumnBuffers()).writer();
      Conversion.between(Type.ANY, type.type());
    }
  }

  /** Parses the body of a reply as the description of a table, and as an error. */
  public static void reply(byte[] input, Oracle oracle) throws IOException {
    ClickHouseReply reply = new ClickHouseReply(new HttpReply(200, Map.of(), input, false));
    oracle.attempt(() -> TableDefinition.of(reply.rows(), "MergeTree", ""), "transport.");
    for (Map<String, String> headers :
        List.of(
            Map.<String, String>of(), Map.of("x-clickhouse-exception-code", reply.http().text()))) {
      WeirException failure =
          new ClickHouseReply(new HttpReply(500, headers, input, false)).queryFailure();
      if (failure.failureClass() == FailureClass.RECORD) {
        throw new AssertionError("A query has no rows to blame", failure);
      }
    }
  }
}
