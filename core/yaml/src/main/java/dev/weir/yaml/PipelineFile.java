package dev.weir.yaml;

import static java.util.Objects.requireNonNull;

import dev.weir.ErrorFiles;
import dev.weir.Pipeline;
import dev.weir.api.error.ErrorPolicy;
import dev.weir.api.error.WeirException;
import dev.weir.api.format.Decoding;
import dev.weir.api.format.Format;
import dev.weir.api.source.Replies;
import dev.weir.api.source.Source;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A pipeline file that has been read. Reading it connects to nothing and writes nothing.
 *
 * <p>{@link #steps()} and {@link #conditions()} work even if the file has problems, so that the
 * caller can report their problems too. The other methods then throw the first problem.
 */
public final class PipelineFile {
  private final Problems problems;
  private final Node root;
  private final Sections sections;

  private PipelineFile(Problems problems, Node root, Sections sections) {
    this.root = root;
    this.problems = problems;
    this.sections = sections;
  }

  /** Adds to {@code problems} whatever is wrong, a missing file too, instead of throwing. */
  public static PipelineFile read(Path file, Defaults defaults, Problems problems) {
    Node root = YamlFile.read(file, defaults.variables(), problems);
    return new PipelineFile(problems, root, new Sections(root, defaults, problems));
  }

  /** The items of {@code steps}, as they are written. */
  public List<Node> steps() {
    return sections.steps;
  }

  /** The {@code when} of each sink that has one, by the sink's name. */
  public Map<String, Node> conditions() {
    return sections.conditions;
  }

  public String name() {
    return valid().name;
  }

  public Source source() {
    return requireNonNull(valid().source);
  }

  public Format format() {
    return requireNonNull(valid().format);
  }

  /** The {@code on_error} beside the format. */
  public @Nullable ErrorPolicy formatOnError() {
    return valid().formatOnError;
  }

  public List<SinkEntry> sinks() {
    return List.copyOf(valid().sinks);
  }

  /** The files in which error records are kept, unless they are discarded or go to a sink. */
  public Optional<ErrorFiles> errorFiles() {
    return Optional.ofNullable(valid().errors.files);
  }

  public boolean discardsErrors() {
    return valid().errors.destination == null;
  }

  /**
   * The {@code errors.default_policy}, which is {@code to_error} by default for a source of
   * requests.
   */
  public @Nullable ErrorPolicy defaultPolicy() {
    ErrorPolicy written = valid().errors.keys.defaultPolicy();
    return written != null || source().replies() == Replies.NONE ? written : ErrorPolicy.TO_ERROR;
  }

  /**
   * A new pipeline with the file's name, source, format, error handling and tuning. The caller adds
   * the chain, and then the {@link #sinks()}.
   */
  public <T> Pipeline<T> pipeline(Class<T> type) {
    Pipeline.Named named = Pipeline.named(name());
    Decoding<T> decoding = new Decoding<>(format(), type);
    ErrorPolicy onError = formatOnError();
    Pipeline<T> pipeline =
        onError == null ? named.from(source(), decoding) : named.from(source(), decoding, onError);
    Defaults tuning = sections.tuning;
    pipeline
        .dataDirectory(tuning.dataDirectory())
        .threads(sections.pipeline.threads())
        .onNewSink(sections.pipeline.onNewSink())
        .checkpoint(tuning.checkpoint())
        .retry(tuning.retry())
        .recovery(source().isFinite() ? tuning.finiteRecovery() : tuning.recovery());
    Long memory = sections.pipeline.memory();
    if (memory != null) {
      pipeline.memory(memory);
    }
    if (sections.pipeline.name() == null) {
      pipeline.prepareState(state -> StateOwner.claim(state, sections.file()));
    }
    if (tuning.isEphemeral()) {
      pipeline.withoutErrorFallback();
    }
    sections.errors.applyTo(pipeline);
    return pipeline;
  }

  /**
   * Adds to a run's failure the line of the step or setting that it is about, if there is one.
   *
   * @param stepNames the stage name of each of the {@link #steps()}
   */
  public void locate(WeirException failure, List<String> stepNames) {
    new FailureLocator(root, stepNames).locate(failure);
  }

  private Sections valid() {
    problems.throwIfAny();
    return sections;
  }
}
