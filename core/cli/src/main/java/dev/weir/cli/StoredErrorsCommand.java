package dev.weir.cli;

import dev.weir.api.report.ErrorRecord;
import dev.weir.engine.errors.ErrorRows;
import dev.weir.json.Json;
import dev.weir.replay.ErrorFilter;
import dev.weir.replay.StoredErrors;
import dev.weir.steps.StepPipeline;
import java.time.Duration;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.format.DateTimeParseException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import java.util.StringJoiner;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.TypeConversionException;

/** A command on the stored error records that match its filter options. */
abstract class StoredErrorsCommand extends PipelineCommand {
  /** Records are printed in chunks of about this many characters, since each print flushes. */
  private static final int PAGE_LENGTH = 8 << 10;

  private static final Pattern AGO = Pattern.compile("(\\d{1,6})([smhd])");

  @Parameters(index = "1..*", paramLabel = "ID", description = "Only the records with these ids.")
  List<String> ids = new ArrayList<>();

  @Option(names = "--id", paramLabel = "ID", split = ",", description = "The same, as an option.")
  List<String> moreIds = new ArrayList<>();

  @Option(names = "--stage", paramLabel = "NAME", description = "Only those of a stage or sink.")
  @Nullable String stage;

  @Option(names = "--code", paramLabel = "CODE", description = "Only those with this code.")
  @Nullable String code;

  @Option(names = "--field", paramLabel = "NAME", description = "Only those of a failing field.")
  @Nullable String field;

  @Option(
      names = "--since",
      paramLabel = "TIME",
      description = "Only from 2026-03-01T12:00:00Z, from 2026-03-01 (UTC), or from 2h ago.")
  @Nullable Instant since;

  @Option(names = "--until", paramLabel = "TIME", description = "Only before this time.")
  @Nullable Instant until;

  @Option(
      names = "--pipeline-hash",
      paramLabel = "HASH",
      description = "Only those of one definition of the pipeline.")
  @Nullable String pipelineHash;

  @Option(names = "--json", description = "Print JSON, one object a line.")
  boolean json;

  abstract int execute(StoredErrors errors, ErrorFilter filter);

  @Override
  final int execute(StepPipeline loaded) {
    Set<String> named = new HashSet<>(ids);
    named.addAll(moreIds);
    ErrorFilter filter = new ErrorFilter(named, stage, code, field, pipelineHash, since, until);
    try (StoredErrors errors = loaded.pipeline().storedErrors()) {
      try {
        return execute(errors, filter);
      } finally {
        if (errors.damage().count() > 0) {
          printMessage("WARNING " + ErrorText.of(errors.damage()));
        }
      }
    }
  }

  /** Prints records until they end or the pipe is closed, and returns whether there were any. */
  final boolean printRecords(Stream<ErrorRecord> records, Function<ErrorRecord, String> asText) {
    Iterator<ErrorRecord> left = records.iterator();
    boolean any = left.hasNext();
    while (left.hasNext() && !terminal().out.checkError()) {
      StringJoiner page = new StringJoiner("\n");
      while (page.length() < PAGE_LENGTH && left.hasNext()) {
        ErrorRecord record = left.next();
        page.add(json ? Json.text(ErrorRows.toRow(record)) : asText.apply(record));
      }
      print(page.toString());
    }
    return any;
  }

  final void reportNoRecords(ErrorFilter filter) {
    printMessage(filter.equals(ErrorFilter.ALL) ? "No error records." : "No error record matches.");
  }

  /** Reads an instant, a date in UTC, or a time ago. */
  static Instant parseTime(String text) {
    Matcher ago = AGO.matcher(text);
    if (ago.matches()) {
      return Instant.now().minus(Duration.parse((ago.group(2).equals("d") ? "P" : "PT") + text));
    }
    try {
      return OffsetDateTime.parse(text.contains("T") ? text : text + "T00:00Z").toInstant();
    } catch (DateTimeParseException _) {
      throw new TypeConversionException("write 2026-03-01T12:00:00Z, 2026-03-01, or 2h");
    }
  }
}
