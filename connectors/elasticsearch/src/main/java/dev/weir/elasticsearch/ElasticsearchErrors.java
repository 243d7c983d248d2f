package dev.weir.elasticsearch;

import dev.weir.api.error.Cause;
import dev.weir.api.error.ErrorCatalog;
import dev.weir.api.error.ErrorDescriptor;
import dev.weir.api.error.ErrorField;
import dev.weir.api.error.Errors;
import dev.weir.api.error.Projection;
import dev.weir.api.error.RecoveryHint;
import dev.weir.api.error.WeirException;
import dev.weir.toolkit.net.HttpReply;
import java.util.Set;

/** The codes that this sink adds to the catalog, and what the servers' own types of error mean. */
public final class ElasticsearchErrors implements ErrorCatalog {
  @Cause(
      "The index is closed or has a write block, as it gets when a node's disk is nearly"
          + " full.")
  public static final ErrorDescriptor INDEX_BLOCKED =
      new ErrorDescriptor(
          "elasticsearch.index.blocked",
          RecoveryHint.BACKOFF,
          Projection.UNAVAILABLE,
          "The index or the cluster takes no writes for now",
          "Open the index, lift its block, or free disk space on its nodes.");

  @Cause(
      "A missing index could not be created, because the cluster already has as many shards"
          + " as it allows.")
  public static final ErrorDescriptor SHARD_LIMIT =
      new ErrorDescriptor(
          "elasticsearch.shard.limit_reached",
          RecoveryHint.BACKOFF,
          Projection.SATURATED,
          "The cluster has no room for the shards of another index",
          "Delete old indexes, add nodes, or raise cluster.max_shards_per_node.");

  @Cause(
      "Versions are taken from the clock, and the document was last written by a machine"
          + " whose clock is ahead, or with a version of another kind.")
  public static final ErrorDescriptor VERSION_AHEAD =
      new ErrorDescriptor(
          "elasticsearch.version.ahead",
          RecoveryHint.BACKOFF,
          Projection.WRONG_STATE,
          "A stored document has a version that is later than this machine's clock",
          "Set the clocks of all that write to the index, and let none give versions of its own.");

  @Cause(
      "The server answered 400 for a reason that is not the document's: the action, the"
          + " alias, the ingest pipeline or the routing.")
  public static final ErrorDescriptor WRITE_REFUSED =
      new ErrorDescriptor(
          "elasticsearch.write.refused",
          RecoveryHint.OPERATOR_ACTION,
          Projection.CONFIGURATION,
          "The index refuses such writes, whatever the document",
          "For a data stream set action: create. Otherwise check that an alias has a write index,"
              + " that the ingest pipeline exists, and that the mapping needs no routing.");

  /** The servers use this type both for a bad document and for an index that takes none. */
  static final String AMBIGUOUS = "illegal_argument_exception";

  static final String NO_INDEX = "index_not_found_exception";

  private static final Set<String> FAULTS_OF_DOCUMENTS =
      Set.of(
          "document_parsing_exception",
          "mapper_parsing_exception",
          "strict_dynamic_mapping_exception");

  static boolean blamesDocument(ApiResult result) {
    return result.isInFailureStore()
        || (result.status() == 400 && FAULTS_OF_DOCUMENTS.contains(result.type()));
  }

  static WeirException rejection(ApiResult result) {
    if (result.isInFailureStore()) {
      return Errors.SINK_REJECTED
          .because("the data stream has put the document in its failure store")
          .with(ErrorField.REMEDY, "Search STREAM::failures for the server's reason.");
    }
    return detailed(
        Errors.SINK_REJECTED.because("the document does not fit the index's mapping"), result);
  }

  /** A failure of a request, or of one item, for which no document is to blame. */
  static WeirException of(ApiResult result) {
    ErrorDescriptor meaning =
        switch (result.type()) {
          case "cluster_block_exception", "index_closed_exception" -> INDEX_BLOCKED;
          case "validation_exception" -> SHARD_LIMIT;
          case "version_conflict_engine_exception" -> VERSION_AHEAD;
          default -> result.status() == 400 ? WRITE_REFUSED : null;
        };
    return detailed(
        meaning == null
            ? HttpReply.failureOf(result.status())
            : meaning.because("the server answered with status " + result.status()),
        result);
  }

  static WeirException notUnderstood() {
    return Errors.BODY_INVALID
        .because("the reply is not one of Elasticsearch or OpenSearch")
        .with(ErrorField.REMEDY, "Check the url, and any proxy on the way.");
  }

  private static WeirException detailed(WeirException failure, ApiResult result) {
    return failure
        .with(ErrorField.SERVER_CODE, result.type())
        .with(ErrorField.MESSAGE, result.reason());
  }
}
