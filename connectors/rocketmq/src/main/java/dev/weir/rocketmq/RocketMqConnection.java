package dev.weir.rocketmq;

import dev.weir.api.source.LaneListener;
import dev.weir.api.source.SourceConnection;
import dev.weir.api.source.SourceContext;
import dev.weir.api.source.SourceReader;
import dev.weir.rocketmq.RocketMqSourceSettings.Start;
import dev.weir.toolkit.source.NothingToRead;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.rocketmq.common.message.MessageQueue;

/** A source during one run. Connecting only looks: the first commit is a reader's. */
final class RocketMqConnection implements SourceConnection {
  private final Run run;
  private boolean startIsCommitted;

  RocketMqConnection(RocketMqSourceSettings settings, SourceContext context) {
    Routes routes = new Routes(settings, settings.topics());
    try (Brokers brokers = new Brokers(settings, routes, () -> {})) {
      run = Run.plan(settings, context, routes, new Offsets(brokers, settings.group()));
    } catch (RuntimeException e) {
      routes.close();
      throw e;
    }
  }

  @Override
  public SourceReader openReader(int worker, LaneListener listener) {
    if (run.context().isPreview() && worker > 0) {
      return new NothingToRead();
    }
    run.routes().refreshIfPossible();
    commitStart(worker);
    return new RocketMqReader(run, worker, listener);
  }

  @Override
  public List<String> topics() {
    return run.settings().topics();
  }

  @Override
  public void close() {
    run.routes().close();
  }

  /**
   * Commits the start of every queue before any reader starts. From then on a queue without an
   * offset is a new one, and no restart can jump to a later end.
   */
  private synchronized void commitStart(int worker) {
    if (startIsCommitted || run.settings().start() != Start.LATEST || run.context().isPreview()) {
      return;
    }
    if (!run.latestStarts().isEmpty()) {
      try (Brokers brokers = new Brokers(run.settings(), run.routes(), () -> {})) {
        Offsets offsets = new Offsets(brokers, run.settings().group());
        Map<MessageQueue, Long> starts = new HashMap<>(run.latestStarts());
        starts.keySet().removeAll(offsets.committedBeforeJoining(starts.keySet()).keySet());
        // A broker takes no offsets for a group until a heartbeat has made it.
        new Membership(run, brokers, worker).beat(run.route());
        offsets.commit(starts);
      }
    }
    new GroupFile(run.context().stateDirectory(), run.settings()).saveStarted();
    startIsCommitted = true;
  }
}
