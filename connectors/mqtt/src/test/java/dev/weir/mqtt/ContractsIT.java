package dev.weir.mqtt;

import static dev.weir.mqtt.TestTopic.sinkOf;
import static dev.weir.mqtt.TestTopic.texts;

import dev.weir.api.sink.Sink;
import dev.weir.api.source.Source;
import dev.weir.api.type.Row;
import dev.weir.json.Json;
import dev.weir.json.JsonSettings;
import dev.weir.testkit.SinkContract;
import dev.weir.testkit.SourceContract;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.io.TempDir;

/** Both contracts, in both versions. */
final class ContractsIT {
  abstract static class Reading extends SourceContract {
    @TempDir Path elsewhere;

    abstract String version();

    @Override
    protected Source sourceOf(List<String> payloads) {
      TestTopic topic = TestTopic.shared(version()).subscribed(elsewhere).publish(payloads);
      return new MqttSource(topic.source().build());
    }
  }

  abstract static class Writing extends SinkContract {
    @TempDir Path elsewhere;
    private TestTopic topic;

    abstract String version();

    @Override
    protected Sink emptySink() {
      topic = TestTopic.shared(version()).subscribed(elsewhere);
      return sinkOf(topic.sink());
    }

    @Override
    protected List<Row> stored() {
      return texts(topic.read(topic.source(), elsewhere)).stream()
          .map(Json.parser(JsonSettings.WIDEST))
          .toList();
    }
  }

  @Nested
  final class SourceOfVersion5 extends Reading {
    @Override
    String version() {
      return "5";
    }
  }

  @Nested
  final class SourceOfVersion3 extends Reading {
    @Override
    String version() {
      return "3.1.1";
    }
  }

  @Nested
  final class SinkOfVersion5 extends Writing {
    @Override
    String version() {
      return "5";
    }
  }

  @Nested
  final class SinkOfVersion3 extends Writing {
    @Override
    String version() {
      return "3.1.1";
    }
  }
}
