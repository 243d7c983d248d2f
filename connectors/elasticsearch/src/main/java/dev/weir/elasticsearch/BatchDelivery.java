package dev.weir.elasticsearch;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.api.error.ErrorField;
import dev.weir.api.error.Errors;
import dev.weir.api.error.WeirException;
import dev.weir.api.sink.WriteResult;
import dev.weir.elasticsearch.DocumentAction.Operation;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/**
 * Tracks the rows of one batch over all attempts to write it. An attempt sends only the rows that
 * are neither written nor rejected, so a busy cluster does not get the others again. One thread
 * uses it at a time.
 */
final class BatchDelivery {
  private static final int TOO_LARGE = 413;
  private static final byte[] BROKEN_JSON = "{\n".getBytes(UTF_8);

  final String token;
  private final BitSet pending = new BitSet();
  private final Map<Integer, WeirException> rejected = new HashMap<>();

  BatchDelivery(String token, int rows) {
    this.token = token;
    pending.set(0, rows);
  }

  /** Throws the failure of a row that is still pending, if there is one. */
  WriteResult attempt(DocumentBlock documents, NodeClient node, IndexCatalog indexes) {
    Map<String, IndexMapping> mappings = new HashMap<>();
    for (int row : pending.stream().toArray()) {
      DocumentAction action = documents.action(row);
      if (action.operation() != Operation.DELETE) {
        IndexMapping mapping =
            mappings.computeIfAbsent(action.index(), name -> indexes.open(name, documents, node));
        Map<String, Object> fractions = mapping.fractionsIn(documents.row(row));
        if (mapping.hasNewField(fractions)) {
          sendPendingRows(documents, row, node);
          indexes.update(action.index(), mapping, node);
        }
        WeirException fractionError = mapping.checkFractions(fractions);
        if (fractionError != null) {
          reject(row, fractionError);
        }
      }
    }
    sendPendingRows(documents, documents.rowCount(), node);
    return new WriteResult.RowsRejected(rejected);
  }

  private void sendPendingRows(DocumentBlock documents, int end, NodeClient node) {
    int[] rows = pending.get(0, end).stream().toArray();
    if (rows.length > 0) {
      send(documents, rows, node);
    }
  }

  /** Halves a request that is too large. A split by the engine would change the rows' ids. */
  private void send(DocumentBlock documents, int[] rows, NodeClient node) {
    BulkRequest bulk = new BulkRequest(documents.action(rows[0]).index());
    for (int row : rows) {
      add(bulk, documents.action(row), row, documents.line(row));
    }
    ApiResult reply = bulk.send(node);
    if (reply.status() != TOO_LARGE) {
      applyResults(documents, rows, bulk.itemsOf(reply), node);
    } else if (rows.length > 1) {
      send(documents, Arrays.copyOfRange(rows, 0, rows.length / 2), node);
      send(documents, Arrays.copyOfRange(rows, rows.length / 2, rows.length), node);
    } else {
      reject(
          rows[0],
          Errors.SINK_REJECTED
              .because("the document is larger than the server lets a request be")
              .with(ErrorField.SERVER_CODE, TOO_LARGE));
    }
  }

  /**
   * Records the result of every row before it throws any failure. It goes from the last row to the
   * first, since a failed row must not be sent again once a later row has replaced its document.
   */
  private void applyResults(
      DocumentBlock documents, int[] rows, List<ApiResult> items, NodeClient node) {
    Set<DocumentAction> replaced = new HashSet<>();
    Map<Integer, ApiResult> failed = new TreeMap<>();
    Set<String> writableIndexes = new HashSet<>();
    for (int i = rows.length - 1; i >= 0; i--) {
      DocumentAction action = documents.action(rows[i]);
      ApiResult item = items.get(i);
      if (BulkRequest.isDone(action.operation(), item)) {
        pending.clear(rows[i]);
        if (action.operation() != Operation.DELETE) {
          writableIndexes.add(action.index());
        }
        if (action.operation() != Operation.CREATE) {
          replaced.add(action.document());
        }
      } else if (ElasticsearchErrors.blamesDocument(item)) {
        reject(rows[i], ElasticsearchErrors.rejection(item));
      } else {
        failed.put(rows[i], item);
        if (replaced.contains(action.document())) {
          pending.clear(rows[i]);
        }
      }
    }
    resolveFailures(documents, failed, writableIndexes, node);
  }

  /** Rejects the rows that turn out to be at fault, and throws if another is still pending. */
  private void resolveFailures(
      DocumentBlock documents,
      Map<Integer, ApiResult> failed,
      Set<String> writableIndexes,
      NodeClient node) {
    failed.forEach(
        (row, item) -> {
          DocumentAction action = documents.action(row);
          if (item.type().equals(ElasticsearchErrors.AMBIGUOUS)
              && action.operation() != Operation.DELETE) {
            if (writableIndexes.add(action.index()) && !reachesTheParser(action, row, node)) {
              throw ElasticsearchErrors.of(item);
            }
            reject(row, ElasticsearchErrors.rejection(item));
          }
        });
    failed.forEach(
        (row, item) -> {
          if (pending.get(row)) {
            throw ElasticsearchErrors.of(item);
          }
        });
  }

  /**
   * Sends the same action with broken JSON, which no index can store. If the server gets as far as
   * parsing it, the index takes such writes, and the ambiguous error was the document's fault.
   */
  private boolean reachesTheParser(DocumentAction action, int row, NodeClient node) {
    BulkRequest probe = new BulkRequest(action.index());
    add(probe, action, row, BROKEN_JSON);
    ApiResult reply = probe.send(node);
    if (reply.status() == 400 || reply.status() == 500) {
      // An ingest pipeline, even a missing one, fails the whole request, which proves nothing.
      return false;
    }
    ApiResult item = probe.itemsOf(reply).getFirst();
    if (item.status() != 400 && item.status() != 500) {
      throw ElasticsearchErrors.of(item);
    }
    return !item.type().equals(ElasticsearchErrors.AMBIGUOUS);
  }

  private void add(BulkRequest bulk, DocumentAction action, int row, byte[] line) {
    String id = action.id() == null ? token + "-" + row : action.id();
    bulk.add(action.operation(), action.index(), id, line);
  }

  private void reject(int row, WeirException cause) {
    pending.clear(row);
    rejected.put(row, cause);
  }
}
