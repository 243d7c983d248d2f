package dev.weir.elasticsearch;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.api.error.ErrorField;
import dev.weir.api.error.Errors;
import dev.weir.api.error.WeirException;
import dev.weir.api.sink.WriteResult;
import dev.weir.elasticsearch.Target.Operation;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/**
 * What has become of one batch's rows, over all attempts at it. An attempt sends only the rows that
 * are still open, so a busy cluster is not given the others again. One thread uses it at a time.
 */
final class Delivery {
  private static final int TOO_LARGE = 413;
  private static final byte[] NO_DOCUMENT = "{\n".getBytes(UTF_8);

  private final String token;
  private final BitSet open = new BitSet();
  private final Map<Integer, WeirException> rejected = new HashMap<>();

  Delivery(String token, int rows) {
    this.token = token;
    open.set(0, rows);
  }

  String token() {
    return token;
  }

  /** Returns once every row is written or rejected, and otherwise throws why one is not. */
  WriteResult attempt(Documents documents, Node node, Indexes indexes) {
    Map<String, Mapping> mappings = new HashMap<>();
    for (int row : open.stream().toArray()) {
      Target target = documents.target(row);
      if (target.operation() != Operation.DELETE) {
        Mapping mapping =
            mappings.computeIfAbsent(target.index(), name -> indexes.open(name, documents, node));
        Map<String, Object> fractions = mapping.fractionsIn(documents.row(row));
        if (mapping.isAnyFirst(fractions)) {
          sendOpenRows(documents, row, node);
          indexes.update(target.index(), mapping, node);
        }
        WeirException misfit = mapping.misfitOf(fractions);
        if (misfit != null) {
          reject(row, misfit);
        }
      }
    }
    sendOpenRows(documents, documents.rowCount(), node);
    return new WriteResult.RowsRejected(rejected);
  }

  private void sendOpenRows(Documents documents, int end, Node node) {
    int[] rows = open.get(0, end).stream().toArray();
    if (rows.length > 0) {
      send(documents, rows, node);
    }
  }

  /** The engine would give the parts of a split new tokens, and so the rows new ids. */
  private void send(Documents documents, int[] rows, Node node) {
    Bulk bulk = new Bulk(documents.target(rows[0]).index());
    for (int row : rows) {
      add(bulk, documents.target(row), row, documents.line(row));
    }
    Outcome reply = bulk.send(node);
    if (reply.status() != TOO_LARGE) {
      settle(documents, rows, bulk.itemsOf(reply), node);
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
   * Goes from the last row to the first: one that failed must not be sent again once a later row
   * has replaced its document. All rows are looked at before a failure is thrown.
   */
  private void settle(Documents documents, int[] rows, List<Outcome> items, Node node) {
    Set<Target> replaced = new HashSet<>();
    Map<Integer, Outcome> failed = new TreeMap<>();
    Set<String> workingIndexes = new HashSet<>();
    for (int i = rows.length - 1; i >= 0; i--) {
      Target target = documents.target(rows[i]);
      Outcome item = items.get(i);
      if (Bulk.isDone(target.operation(), item)) {
        open.clear(rows[i]);
        if (target.operation() != Operation.DELETE) {
          workingIndexes.add(target.index());
        }
        if (target.operation() != Operation.CREATE) {
          replaced.add(target.document());
        }
      } else if (ElasticsearchErrors.blamesDocument(item)) {
        reject(rows[i], ElasticsearchErrors.rejection(item));
      } else {
        failed.put(rows[i], item);
        if (replaced.contains(target.document())) {
          open.clear(rows[i]);
        }
      }
    }
    judge(documents, failed, workingIndexes, node);
  }

  /** Rejects the rows that turn out to be at fault, and throws if another is still open. */
  private void judge(
      Documents documents, Map<Integer, Outcome> failed, Set<String> workingIndexes, Node node) {
    failed.forEach(
        (row, item) -> {
          Target target = documents.target(row);
          if (item.type().equals(ElasticsearchErrors.AMBIGUOUS)
              && target.operation() != Operation.DELETE) {
            if (workingIndexes.add(target.index()) && !readsDocuments(target, row, node)) {
              throw ElasticsearchErrors.of(item);
            }
            reject(row, ElasticsearchErrors.rejection(item));
          }
        });
    failed.forEach(
        (row, item) -> {
          if (open.get(row)) {
            throw ElasticsearchErrors.of(item);
          }
        });
  }

  /**
   * Whether such a write surely gets as far as its document, so that an error of the ambiguous type
   * was the document's. It is tried with broken JSON, which no index can store.
   */
  private boolean readsDocuments(Target target, int row, Node node) {
    Bulk probe = new Bulk(target.index());
    add(probe, target, row, NO_DOCUMENT);
    Outcome reply = probe.send(node);
    if (reply.status() == 400 || reply.status() == 500) {
      // An ingest pipeline fails the whole request so, even one that does not exist.
      return false;
    }
    Outcome item = probe.itemsOf(reply).getFirst();
    if (item.status() != 400 && item.status() != 500) {
      throw ElasticsearchErrors.of(item);
    }
    return !item.type().equals(ElasticsearchErrors.AMBIGUOUS);
  }

  private void add(Bulk bulk, Target target, int row, byte[] line) {
    String id = target.id() == null ? token + "-" + row : target.id();
    bulk.add(target.operation(), target.index(), id, line);
  }

  private void reject(int row, WeirException cause) {
    open.clear(row);
    rejected.put(row, cause);
  }
}
