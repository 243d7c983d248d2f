package dev.weir.replay;

import java.time.Instant;
import java.util.Collection;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Selects stored error records. A record must meet every condition that is set.
 *
 * @param ids empty for any
 * @param field the failing field; empty for the records that name none
 * @param since the earliest time of failure
 * @param until the end of the time range, exclusive
 */
public record ErrorFilter(
    Set<String> ids,
    @Nullable String stage,
    @Nullable String code,
    @Nullable String field,
    @Nullable String pipelineHash,
    @Nullable Instant since,
    @Nullable Instant until) {
  public static final ErrorFilter ALL =
      new ErrorFilter(Set.of(), null, null, null, null, null, null);

  public ErrorFilter {
    ids = Set.copyOf(ids);
  }

  public ErrorFilter withIds(Collection<String> any) {
    return new ErrorFilter(Set.copyOf(any), stage, code, field, pipelineHash, since, until);
  }

  public ErrorFilter withStage(@Nullable String value) {
    return new ErrorFilter(ids, value, code, field, pipelineHash, since, until);
  }

  public ErrorFilter withCode(@Nullable String value) {
    return new ErrorFilter(ids, stage, value, field, pipelineHash, since, until);
  }

  public ErrorFilter withField(@Nullable String value) {
    return new ErrorFilter(ids, stage, code, value, pipelineHash, since, until);
  }

  public ErrorFilter withPipelineHash(@Nullable String value) {
    return new ErrorFilter(ids, stage, code, field, value, since, until);
  }

  public ErrorFilter withTime(@Nullable Instant from, @Nullable Instant before) {
    return new ErrorFilter(ids, stage, code, field, pipelineHash, from, before);
  }
}
