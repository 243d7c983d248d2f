package dev.weir.cli;

import static java.util.Objects.requireNonNullElse;

import dev.weir.api.error.ErrorField;
import dev.weir.api.error.WeirException;
import dev.weir.api.report.ErrorRecord;
import dev.weir.api.source.Framing;
import dev.weir.api.type.Row;
import dev.weir.engine.errors.ErrorRows;
import dev.weir.json.Json;
import dev.weir.json.JsonSettings;
import dev.weir.process.StopSignals;
import dev.weir.replay.ErrorFilter;
import dev.weir.replay.ReplayReport;
import dev.weir.replay.ReplayRequest;
import dev.weir.replay.ReplayWarning;
import dev.weir.replay.StoredErrors;
import dev.weir.toolkit.disk.Disk;
import dev.weir.toolkit.framing.Encodings;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    name = "replay",
    description = {
      "Sends error records through the pipeline as it now is: all, unless some are chosen.",
      "Those that are delivered leave the list. It is safe while the pipeline runs."
    },
    footer = {
      "  weir errors replay orders.yaml --dry-run",
      "  weir errors replay orders.yaml --stage positive-amount",
      "  weir errors replay orders.yaml --from fix.jsonl"
    })
final class ErrorsReplayCommand extends StoredErrorsCommand {
  @Option(
      names = "--from",
      paramLabel = "FILE",
      description = "Replay the records in this file: what show --json printed, with your edits.")
  @Nullable Path from;

  @Option(
      names = "--dry-run",
      description = "Only say what would happen, and why records would fail. Nothing is written.")
  boolean dryRun;

  @Option(
      names = "--force",
      description =
          "Send records that are refused in doubt, as when they cannot be told from their"
              + " delivered siblings.")
  boolean force;

  @Option(
      names = "--overwrite",
      description = "Replace the rows that a sink has with the same keys, even newer ones.")
  boolean overwrite;

  @Option(
      names = "--skip-existing",
      description = "Leave out the records whose keys a sink has, and send the others.")
  boolean skipExisting;

  @Override
  int execute(StoredErrors errors, ErrorFilter filter) {
    if (overwrite && skipExisting) {
      throw CommandErrors.USAGE.because("choose either --overwrite or --skip-existing");
    }
    Set<ReplayWarning> shown = new HashSet<>();
    Consumer<ReplayWarning> showOnce =
        warning -> {
          if (shown.add(warning)) {
            printMessage("WARNING " + warning);
          }
        };
    List<ErrorRecord> edits = from == null ? List.of() : read(from);
    // Only a dry run prints failures. A real replay stores them, for list and show.
    Consumer<ErrorRecord> show = dryRun && !json ? each -> print(ErrorText.line(each)) : _ -> {};
    ReplayRequest request =
        new ReplayRequest(filter, edits, dryRun, force, overwrite, skipExisting, showOnce, show);
    ReplayReport report = replay(errors, request);
    report.warnings().forEach(showOnce);
    WeirException failure = report.failure();
    if (report.chosen() > 0) {
      printMessage(ErrorText.of(report));
    } else if (failure == null) {
      reportNoRecords(filter);
    }
    if (failure != null) {
      fail(failure);
    }
    if (json) {
      print(Json.text(report.toRow()));
    }
    return report.exitCode();
  }

  private static ReplayReport replay(StoredErrors errors, ReplayRequest request) {
    try (StopSignals signals = StopSignals.catchSignals()) {
      signals.whenCaught(Thread.currentThread()::interrupt);
      return errors.replay(request);
    } finally {
      Thread.interrupted();
    }
  }

  /** Reads error records from JSON Lines, a JSON array, or pretty-printed objects. */
  private static List<ErrorRecord> read(Path edited) {
    List<ErrorRecord> records = new ArrayList<>();
    Function<String, Row> parser = Json.parser(JsonSettings.WIDEST);
    long line = 1;
    try (InputStream in = Files.newInputStream(edited)) {
      Framing.Framer framer =
          Json.lines(Row.class, JsonSettings.WIDEST).format().framing().open(in, 0);
      for (Framing.Frame frame = framer.next(); frame != null; frame = framer.next()) {
        line = frame.line();
        records.add(ErrorRows.fromRow(parser.apply(Encodings.decode(frame.bytes()))));
      }
    } catch (IOException e) {
      throw Disk.readFailure(edited, e);
    } catch (WeirException e) {
      throw notEdits(
              edited, requireNonNullElse(e.field(ErrorField.REASON), "it is not an error record"))
          .with(ErrorField.LINE, line);
    }
    if (records.isEmpty()) {
      throw notEdits(edited, "the file is empty");
    }
    return records;
  }

  private static WeirException notEdits(Path edited, String reason) {
    return CommandErrors.USAGE
        .because(reason)
        .with(ErrorField.FILE, edited)
        .with(
            ErrorField.REMEDY,
            "Start from weir errors show --json, and edit its original or current.");
  }
}
