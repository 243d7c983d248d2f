package dev.weir.elasticsearch;

import dev.weir.api.error.ErrorField;
import dev.weir.api.error.Errors;
import dev.weir.api.error.WeirException;
import dev.weir.api.sink.Replica;
import dev.weir.api.sink.SinkConnection;
import dev.weir.api.sink.SinkContext;
import dev.weir.api.sink.Table;
import dev.weir.api.sink.WriteResult;
import dev.weir.toolkit.net.HttpCaller;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.WeakHashMap;

/** The sink during one run. Any node takes any write, so they are the replicas of one shard. */
final class Cluster implements SinkConnection<Documents> {
  private final ElasticsearchSettings settings;
  private final DocumentTable table;
  private final boolean isCheck;
  private final Indexes indexes;
  private final HttpCaller caller;
  private final List<Member> members;

  /** Weak, as the engine does not say when it gives a batch up. */
  private final Map<Documents, Delivery> unfinished =
      Collections.synchronizedMap(new WeakHashMap<>());

  Cluster(ElasticsearchSettings settings, DocumentTable table, SinkContext context) {
    this.settings = settings;
    this.table = table;
    this.isCheck = context.isCheck();
    // An error record's text may look like a date once, and never again.
    this.indexes = new Indexes(settings.createIndex(), !context.isErrorDestination());
    this.caller = new HttpCaller(settings.tls(), settings.connectTimeout());
    this.members =
        settings.url().stream().map(url -> new Member(new Node(url, settings, caller))).toList();
  }

  /** One node that answers is enough for a run. A check needs all. */
  @Override
  public Table<Documents> describe() {
    indexes.forget();
    WeirException failure = null;
    for (Member member : members) {
      try {
        reach(member.node);
        if (!isCheck) {
          return table;
        }
      } catch (WeirException e) {
        // A node that is down says less than one that refuses.
        if (failure == null || failure.descriptor().equals(Errors.CONNECTION_FAILED)) {
          failure = e.with(ErrorField.SERVER, member.name());
        }
      }
    }
    if (failure != null) {
      throw failure;
    }
    return table;
  }

  @Override
  public List<List<Replica<Documents>>> shards() {
    return List.of(List.copyOf(members));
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
    caller.close();
  }

  /** The first write needs the mapping, and a node that gives it needs no other greeting. */
  private void reach(Node node) {
    String index = settings.index();
    if (index == null || !indexes.learn(index, node)) {
      node.greet();
    }
  }

  private final class Member implements Replica<Documents> {
    private final Node node;

    Member(Node node) {
      this.node = node;
    }

    @Override
    public String name() {
      return node.name();
    }

    @Override
    public WriteResult write(Documents documents, String token) {
      Delivery delivery = unfinished.remove(documents);
      if (delivery == null || !delivery.token().equals(token)) {
        delivery = new Delivery(token, documents.rowCount());
      }
      try {
        return delivery.attempt(documents, node, indexes);
      } catch (WeirException e) {
        unfinished.put(documents, delivery);
        indexes.forget();
        // An index's name that comes from an expression is a part of a record.
        throw e.with(ErrorField.SERVER, name()).with(ErrorField.RESOURCE, settings.index());
      }
    }

    @Override
    public int[] mayOverwrite(Documents documents) {
      try {
        return IdLookup.find(documents, node);
      } catch (WeirException e) {
        throw e.with(ErrorField.SERVER, name()).with(ErrorField.RESOURCE, settings.index());
      }
    }

    @Override
    public void truncate(String index, String token) {
      try {
        Truncation.empty(index, node);
      } catch (WeirException e) {
        throw e.with(ErrorField.SERVER, name()).with(ErrorField.RESOURCE, index);
      }
    }
  }
}
