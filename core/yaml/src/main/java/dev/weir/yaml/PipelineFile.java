package dev.weir.yaml;

import static java.util.Objects.requireNonNull;

import dev.weir.ErrorFiles;
import dev.weir.Pipeline;
import dev.weir.api.error.ErrorField;
import dev.weir.api.error.ErrorPolicy;
import dev.weir.api.error.Errors;
import dev.weir.api.error.WeirException;
import dev.weir.api.factory.FormatFactory;
import dev.weir.api.format.Decoding;
import dev.weir.api.format.Format;
import dev.weir.api.format.FormatProvider;
import dev.weir.api.sink.Batching;
import dev.weir.api.sink.Sink;
import dev.weir.api.source.Replies;
import dev.weir.api.source.Source;
import dev.weir.engine.plan.Plan;
import dev.weir.file.FileSink;
import dev.weir.toolkit.text.Nearest;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A pipeline file that has been read. Reading it connects to nothing and writes nothing.
 *
 * <p>{@link #steps()} and {@link #conditions()} work even if the file has problems, so that the
 * caller can report their problems too. The other methods then throw the first problem.
 */
public final class PipelineFile {
  static final String ON_ERROR = "on_error";
  static final String WHEN = "when";

  /** Each step adds frames to the stack of a worker, and each sink has threads of its own. */
  private static final int MAX_STEPS_OR_SINKS = 1_000;

  private static final List<String> KEYS =
      List.of(
          "pipeline",
          "source",
          "format",
          "steps",
          "sink",
          "sinks",
          "errors",
          "checkpoint",
          "retry",
          "recovery");
  private static final List<String> RESERVED_NAMES =
      List.of(Plan.DECODE_STAGE, Plan.ROUTE_STAGE, Plan.ERRORS_STAGE);

  // A section that has a problem is left null or empty.
  private final PipelineSection settings;
  private final String name;
  private final Defaults tuning;
  private final @Nullable Source source;
  private final @Nullable Format format;
  private final @Nullable ErrorPolicy formatOnError;
  private final List<Node> steps;
  private final List<SinkEntry> sinks = new ArrayList<>();
  private final Map<String, Node> conditions = new LinkedHashMap<>();
  private final ErrorSection errors;

  private final Node root;
  private final Problems problems;
  private final SettingsBinder binder;
  private final Connectors connectors;

  private PipelineFile(Node root, Defaults defaults, Problems problems) {
    this.root = root;
    this.problems = problems;
    this.binder = new SettingsBinder(problems);
    this.connectors = new Connectors(problems);
    if (root.isNull()) {
      problems.missing(root.location(), "the file is empty", "Add a source and a sink.");
    }
    binder.entries(root, KEYS);
    settings = binder.bindOrDefaults(section("pipeline"), PipelineSection.class);
    name = settings.name() == null ? nameOfFile() : settings.name();
    tuning = defaults.overriddenBy(root, problems);
    Choice sourceChoice = chooseSource();
    source = sourceChoice == null ? null : connectors.source(sourceChoice);
    format = readFormat(sourceChoice == null ? root : sourceChoice.settings());
    formatOnError = onError(section("format"));
    steps = readSteps();
    readSinks();
    Path errorDirectory = defaults.dataDirectory().resolve(name).resolve("errors");
    errors = new ErrorSection(section("errors"), errorDirectory, problems);
    refuseLoop(errors.destination, section("errors"));
    checkWithSource(
        section("errors"), from -> Plan.checkErrors(from, errors.destination, errors.limit));
    if (defaults.isEphemeral() && root instanceof Node.Mapping) {
      refuseEphemeralState();
    }
  }

  /** Adds to {@code problems} whatever is wrong, a missing file too, instead of throwing. */
  public static PipelineFile read(Path file, Defaults defaults, Problems problems) {
    return new PipelineFile(
        YamlFile.read(file, defaults.variables(), problems), defaults, problems);
  }

  /** The items of {@code steps}, as they are written. */
  public List<Node> steps() {
    return steps;
  }

  /** The {@code when} of each sink that has one, by the sink's name. */
  public Map<String, Node> conditions() {
    return conditions;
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
    Pipeline<T> pipeline =
        formatOnError == null
            ? named.from(source(), decoding)
            : named.from(source(), decoding, formatOnError);
    pipeline
        .dataDirectory(tuning.dataDirectory())
        .threads(settings.threads())
        .onNewSink(settings.onNewSink())
        .checkpoint(tuning.checkpoint())
        .retry(tuning.retry())
        .recovery(source().isFinite() ? tuning.finiteRecovery() : tuning.recovery());
    if (settings.memory() != null) {
      pipeline.memory(settings.memory());
    }
    if (settings.name() == null) {
      pipeline.prepareState(state -> StateOwner.claim(state, root.location().file()));
    }
    if (tuning.isEphemeral()) {
      pipeline.withoutErrorFallback();
    }
    errors.applyTo(pipeline);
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

  private PipelineFile valid() {
    problems.throwIfAny();
    return this;
  }

  private String nameOfFile() {
    String file = String.valueOf(root.location().file().getFileName());
    String stem = file.replaceFirst("\\.[^.]*$", "").replace(' ', '-');
    try {
      var _ = Pipeline.named(stem);
      return stem;
    } catch (WeirException e) {
      if (root instanceof Node.Mapping && section("pipeline").get("name") == null) {
        problems.missing(
            section("pipeline").location().key("name"),
            "the file's name cannot be the pipeline's",
            "Add a name of letters, digits, dots, dashes and underscores.");
      }
      return "unnamed";
    }
  }

  private @Nullable Choice chooseSource() {
    Node node = root.get("source");
    if (node == null) {
      reportAbsent("source", "a pipeline needs a source", "");
      return null;
    }
    return Choice.of(node, "source", Factories.sources().keySet(), List.of(), problems);
  }

  private @Nullable Format readFormat(Node sourceSettings) {
    Node node = section("format");
    boolean namesNone =
        node.isNull()
            || (node instanceof Node.Mapping mapping
                && mapping.entries().keySet().stream().allMatch(ON_ERROR::equals));
    if (namesNone) {
      return source == null ? null : problems.attempt(sourceSettings, this::defaultFormat);
    }
    if (source instanceof FormatProvider provider && provider.isFormatFixed()) {
      problems.invalid(node.location(), "this source decodes its own rows", "Remove the format.");
      return null;
    }
    Choice choice =
        Choice.of(node, "format", Factories.formats().keySet(), List.of(ON_ERROR), problems);
    return choice == null ? null : connectors.reader(choice);
  }

  private @Nullable Format defaultFormat() {
    Optional<Format> provided =
        source instanceof FormatProvider provider
            ? provider.defaultFormat(
                extension -> Factories.formatOf(extension).map(FormatFactory::defaultReader))
            : Optional.empty();
    if (provided.isEmpty()) {
      reportAbsent(
          "format",
          "the source does not say which format it has",
          Nearest.offer(Factories.formats().keySet()));
    }
    return provided.orElse(null);
  }

  private List<Node> readSteps() {
    Node node = section("steps");
    if (node instanceof Node.Sequence sequence) {
      return isWithinLimit(node, sequence.items().size(), "steps") ? sequence.items() : List.of();
    }
    if (!node.isNull()) {
      problems.invalid(node.location(), "must be a list", "Start each step with a dash.");
    }
    return List.of();
  }

  private void readSinks() {
    Node only = root.get("sink");
    Node several = section("sinks");
    Map<String, Node> named = binder.entries(several);
    if (only != null) {
      readSink(SinkEntry.ONLY, only, List.of(ON_ERROR));
    }
    if (named == null || !isWithinLimit(several, named.size(), "sinks")) {
      return;
    }
    if (only != null && !named.isEmpty()) {
      problems.invalid(several.location(), "cannot be set together with sink", "Move that here.");
    } else if (only == null && named.isEmpty()) {
      reportAbsent("sink", "a pipeline needs a sink", "");
    }
    named.forEach(this::readNamedSink);
  }

  private boolean isWithinLimit(Node node, int count, String things) {
    if (count > MAX_STEPS_OR_SINKS) {
      problems.invalid(
          node.location(), "a pipeline has at most 1,000 " + things, "Split it in two.");
    }
    return count <= MAX_STEPS_OR_SINKS;
  }

  private void readNamedSink(String sinkName, Node node) {
    if (!sinkName.matches("[\\p{L}\\p{N}._-]{1,100}") || RESERVED_NAMES.contains(sinkName)) {
      problems.invalid(
          node.location(),
          "a sink's name is letters, digits, dots, dashes and underscores, and none of "
              + String.join(", ", RESERVED_NAMES),
          "Rename the sink.");
    }
    Node when = node.get(WHEN);
    if (when != null) {
      conditions.put(sinkName, when);
    }
    readSink(sinkName, node, List.of(WHEN, ON_ERROR));
  }

  private void readSink(String sinkName, Node node, List<String> siblings) {
    ErrorPolicy onError = onError(node);
    Choice choice = Choice.of(node, "sink", Factories.sinks().keySet(), siblings, problems);
    if (choice == null) {
      return;
    }
    Sink sink = connectors.sink(choice);
    Batching batch = connectors.batching(choice, sink);
    if (sink != null) {
      refuseLoop(sink, node);
      checkWithSource(node, from -> Plan.checkSink(from, sink));
      refuseSharedFiles(sink, node);
      sinks.add(new SinkEntry(sinkName, sink, batch, conditions.get(sinkName), onError));
    }
  }

  private void checkWithSource(Node node, Consumer<Source> check) {
    try {
      if (source != null) {
        check.accept(source);
      }
    } catch (WeirException e) {
      problems.add(node.location(), e);
    }
  }

  private void refuseLoop(@Nullable Sink sink, Node node) {
    if (source != null && sink != null && source.reads(sink)) {
      problems.invalid(
          node.location(),
          "the source would read what is written to " + sink.description(),
          "Write to another place, or narrow what the source reads.");
    }
  }

  private void refuseSharedFiles(Sink sink, Node node) {
    for (SinkEntry earlier : sinks) {
      if (sink instanceof FileSink && sink.description().equals(earlier.sink().description())) {
        problems.invalid(
            node.location(),
            "the sink " + earlier.name() + " writes the same files",
            "Give each sink a path or a prefix of its own.");
      }
    }
  }

  private void refuseEphemeralState() {
    if (source != null && source.keepsState()) {
      problems.add(section("source").location(), ephemeralState("the source's progress"));
    }
    if (sinks.stream().anyMatch(entry -> entry.sink() instanceof FileSink)) {
      problems.add(
          section(root.get("sink") == null ? "sinks" : "sink").location(),
          ephemeralState("what lets a file sink take back a torn write"));
    }
    if (errors.usesDataDirectory) {
      problems.add(
          section("errors").location(),
          ephemeralState("the error records")
              .with(
                  ErrorField.REMEDY,
                  "Set errors.to to a Kafka topic or a table. Or mount a volume, and name it with"
                      + " WEIR_DATA_DIR or --data-dir."));
    }
  }

  private static WeirException ephemeralState(String state) {
    return Errors.STATE_EPHEMERAL.because(
        "no data directory is set, so " + state + " would be lost with this container");
  }

  private @Nullable ErrorPolicy onError(Node node) {
    Node policy = node.get(ON_ERROR);
    return policy == null || policy.isNull() ? null : binder.bind(policy, ErrorPolicy.class);
  }

  private void reportAbsent(String key, String reason, String advice) {
    if (root instanceof Node.Mapping && !SettingsBinder.isMisspelt(key, root, KEYS)) {
      problems.missing(section(key).location(), reason, ("Add " + key + ". " + advice).strip());
    }
  }

  /** A section that is left out is like one with no value. */
  private Node section(String key) {
    Node node = root.get(key);
    return node != null ? node : Node.Scalar.nothing(root.location().key(key));
  }
}
