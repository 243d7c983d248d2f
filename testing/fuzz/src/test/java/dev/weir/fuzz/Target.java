package dev.weir.fuzz;

import com.sun.management.ThreadMXBean;
import dev.weir.api.error.WeirException;
import dev.weir.avro.AvroTargets;
import dev.weir.clickhouse.ClickHouseTargets;
import dev.weir.file.FileTargets;
import dev.weir.grpc.WireTargets;
import dev.weir.jdbc.postgres.PostgresTargets;
import dev.weir.mqtt.MqttTargets;
import dev.weir.replay.store.StoredTargets;
import dev.weir.steps.StepTargets;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.util.List;
import java.util.Locale;
import java.util.logging.Logger;

/** The fuzz targets, and Jazzer's entry point. Each target has a folder in the corpus. */
@SuppressWarnings("ImmutableEnumChecker") // The bodies are method references.
public enum Target {
  ARCHIVES(FileTargets::archive),
  AVRO_CONTAINERS(AvroTargets::container),
  AVRO_MESSAGES(AvroTargets::message),
  AVRO_SCHEMAS(AvroTargets::schemas),
  CASTS(StepTargets::cast),
  CHECKPOINTS(Target::checkpoint),
  CLICKHOUSE_REPLIES(ClickHouseTargets::reply),
  CLICKHOUSE_TYPES(ClickHouseTargets::type),
  CSV(TextTargets::csv),
  ERROR_RECORDS(StoredTargets::errorRecord),
  EXPRESSIONS(StepTargets::expression),
  HISTORY(StoredTargets::history),
  JSON(TextTargets::json),
  PGOUTPUT(PostgresTargets::changes),
  PIPELINE_FILES(StepTargets::pipelineFile),
  POSTGRES_VALUES(PostgresTargets::value),
  TEXT(TextTargets::lines),
  WIRE(WireTargets::batch),
  WIRE_RECEIPTS(WireTargets::receipt);

  /** Above the cost of any stated limit, and far above what a few kilobytes should take. */
  private static final long MAX_ALLOCATED_BYTES = 512 << 20;

  private static final ThreadMXBean THREADS = (ThreadMXBean) ManagementFactory.getThreadMXBean();

  private static Target fuzzed;

  private interface Body {
    void run(byte[] input, Oracle oracle) throws IOException;
  }

  private final Body body;

  Target(Body body) {
    this.body = body;
  }

  public static void fuzzerInitialize(String[] arguments) {
    fuzzed = valueOf(arguments[0].toUpperCase(Locale.ROOT).replace('-', '_'));
    Logger.getGlobal().getParent().setLevel(java.util.logging.Level.OFF);
  }

  public static void fuzzerTestOneInput(byte[] input) throws IOException {
    fuzzed.run(input);
  }

  String folder() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }

  /**
   * Returns the expected failures that the input has caused. Any exception that escapes is a
   * finding.
   */
  List<WeirException> run(byte[] input) throws IOException {
    Oracle oracle = new Oracle();
    // The first run may have paid for loading and instrumenting classes.
    if (allocatesTooMuch(input, oracle) && allocatesTooMuch(input, new Oracle())) {
      throw new AssertionError(input.length + " bytes of input take over 512 MiB of allocations");
    }
    return oracle.refusals();
  }

  private boolean allocatesTooMuch(byte[] input, Oracle oracle) throws IOException {
    long before = THREADS.getCurrentThreadAllocatedBytes();
    body.run(input, oracle);
    return THREADS.getCurrentThreadAllocatedBytes() - before > MAX_ALLOCATED_BYTES;
  }

  /** The first byte tells which connector's checkpoint the input is meant to be. */
  private static void checkpoint(byte[] input, Oracle oracle) throws IOException {
    switch (input.length == 0 ? 0 : input[0]) {
      case 0 -> FileTargets.checkpoint(input, oracle);
      case 'w' -> MqttTargets.session(input, oracle);
      default -> PostgresTargets.checkpoint(input, oracle);
    }
  }
}
