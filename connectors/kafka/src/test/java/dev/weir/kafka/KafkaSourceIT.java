package dev.weir.kafka;

import dev.weir.api.source.Source;
import dev.weir.testkit.SourceContract;
import java.util.List;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.ValueSource;

@ParameterizedClass
@ValueSource(strings = {"classic", "consumer"})
final class KafkaSourceIT extends SourceContract {
  private final String protocol;

  KafkaSourceIT(String protocol) {
    this.protocol = protocol;
  }

  @Override
  protected Source sourceOf(List<String> payloads) {
    TestTopic topic = TestTopic.create(1).write(0, payloads);
    return new KafkaSource(topic.settings(protocol).untilEnd().build());
  }
}
