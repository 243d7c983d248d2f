package dev.weir.engine.plan;

import dev.weir.api.error.ErrorPolicy;
import dev.weir.api.sink.Sink;
import dev.weir.api.tuning.ErrorContent;
import dev.weir.api.tuning.ErrorLimit;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * What becomes of the records that stages send to error handling.
 *
 * @param destination any sink that takes open structs, or has the columns of an error table
 * @param sharesOriginals whether the destination is read back batch by batch, so that consecutive
 *     failures of a payload need only one copy of its original
 * @param fallback takes the records that the destination rejects; without it they stop the run
 * @param defaultPolicy for every stage that has no policy of its own, or null to leave each kind of
 *     stage its usual one
 * @param definedByFile whether a pipeline file is the whole pipeline, with no stages from Java
 */
public record ErrorHandling(
    Sink destination,
    boolean sharesOriginals,
    @Nullable Sink fallback,
    ErrorContent content,
    ErrorLimit limit,
    @Nullable ErrorPolicy defaultPolicy,
    boolean definedByFile) {

  /** The stage's own policy wins over the pipeline's, and that over the usual one for its kind. */
  public ErrorPolicy policy(@Nullable ErrorPolicy own, ErrorPolicy usual) {
    return own != null ? own : Objects.requireNonNullElse(defaultPolicy, usual);
  }

  /** With no limit, and with stages that send to error unless they are told otherwise. */
  ErrorHandling forRequests() {
    return new ErrorHandling(
        destination,
        sharesOriginals,
        fallback,
        content,
        ErrorLimit.NONE,
        policy(null, ErrorPolicy.TO_ERROR),
        definedByFile);
  }
}
