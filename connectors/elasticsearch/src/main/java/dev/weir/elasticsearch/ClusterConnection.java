package dev.weir.elasticsearch;

import dev.weir.api.error.ErrorField;
import dev.weir.api.error.Errors;
import dev.weir.api.error.WeirException;
import dev.weir.api.sink.Replica;
import dev.weir.api.sink.SinkConnection;
import dev.weir.api.sink.SinkContext;
import dev.weir.api.sink.Table;
import dev.weir.api.sink.WriteResult;
import dev.weir.toolkit.net.BlockingHttpClient;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.WeakHashMap;

/** The sink during one run. Any node takes any write, so they are the replicas of one shard. */
final class ClusterConnection implements SinkConnection<DocumentBlock> {
  private final ElasticsearchSettings settings;
  private final DocumentTable table;
  private final boolean isCheck;
  private final IndexCatalog indexes;
  private final BlockingHttpClient http;
  private final List<NodeReplica> replicas;

  /** The batches that wait for a retry. Weak, since the engine does not report giving one up. */
  private final Map<DocumentBlock, BatchDelivery> unfinished =
      Collections.synchronizedMap(new WeakHashMap<>());

  ClusterConnection(ElasticsearchSettings settings, DocumentTable table, SinkContext context) {
    this.settings = settings;
    this.table = table;
    this.isCheck = context.isCheck();
    // A text in one error record may look like a date, and must not make its field a date.
    this.indexes = new IndexCatalog(settings.createIndex(), !context.isErrorDestination());
    this.http =
        new BlockingHttpClient(
            settings.tls(), settings.connectTimeout(), NodeClient.MAX_REPLY_BYTES);
    this.replicas =
        settings.url().stream()
            .map(url -> new NodeReplica(new NodeClient(url, settings, http)))
            .toList();
  }

  /** One node that answers is enough for a run. A check needs all. */
  @Override
  public Table<DocumentBlock> describe() {
    indexes.clearCache();
    WeirException failure = null;
    for (NodeReplica replica : replicas) {
      try {
        // A node that returns the mapping, which the first write needs anyway, is known to work.
        if (settings.index() == null || !indexes.tryToLoad(settings.index(), replica.node)) {
          replica.node.checkHealth();
        }
        if (!isCheck) {
          return table;
        }
      } catch (WeirException e) {
        // A refusal is reported in preference to a node that is down.
        if (failure == null || failure.descriptor().equals(Errors.CONNECTION_FAILED)) {
          failure = e.with(ErrorField.SERVER, replica.name());
        }
      }
    }
    if (failure != null) {
      throw failure;
    }
    return table;
  }

  @Override
  public List<List<Replica<DocumentBlock>>> shards() {
    return List.of(List.copyOf(replicas));
  }

  @Override
  public boolean replacesByKey() {
    return settings.id() != null && settings.action() == ElasticsearchSettings.Action.INDEX;
  }

  @Override
  public int writesInFlight() {
    return settings.id() == null ? settings.writesInFlight() : 1;
  }

  @Override
  public void close() {
    http.close();
  }

  private final class NodeReplica implements Replica<DocumentBlock> {
    private final NodeClient node;

    NodeReplica(NodeClient node) {
      this.node = node;
    }

    @Override
    public String name() {
      return node.name();
    }

    @Override
    public WriteResult write(DocumentBlock documents, String token) {
      BatchDelivery delivery = unfinished.remove(documents);
      if (delivery == null || !delivery.token.equals(token)) {
        delivery = new BatchDelivery(token, documents.rowCount());
      }
      try {
        return delivery.attempt(documents, node, indexes);
      } catch (WeirException e) {
        unfinished.put(documents, delivery);
        indexes.clearCache();
        // Only a configured index is named: one from an expression is record content.
        throw e.with(ErrorField.SERVER, name()).with(ErrorField.RESOURCE, settings.index());
      }
    }

    @Override
    public int[] mayOverwrite(DocumentBlock documents) {
      try {
        return node.findStored(documents);
      } catch (WeirException e) {
        throw e.with(ErrorField.SERVER, name()).with(ErrorField.RESOURCE, settings.index());
      }
    }

    @Override
    public void truncate(String index, String token) {
      try {
        IndexTruncation.empty(index, node);
      } catch (WeirException e) {
        throw e.with(ErrorField.SERVER, name()).with(ErrorField.RESOURCE, index);
      }
    }
  }
}
