package dev.weir.cli;

import dev.weir.Pipeline;
import dev.weir.api.error.ErrorField;
import dev.weir.api.source.Source;
import dev.weir.file.FileSource;
import dev.weir.jdbc.postgres.PostgresSource;
import dev.weir.kafka.KafkaSource;
import dev.weir.mqtt.MqttSource;

/** What {@code weir run} does and says about a source's stored position. */
final class SourcePositions {
  private static final String NEW_GROUP =
      "To read it all again, set source.kafka.group to a new name, or reset the group's offsets.";

  private SourcePositions() {}

  /** Makes the next run read from the start, or throws a failure that explains how to. */
  static void startOver(Source source, Pipeline<?> pipeline) {
    switch (source) {
      case FileSource _ -> pipeline.prepareState(FileSource::forgetCheckpoint);
      case PostgresSource _ -> pipeline.prepareState(PostgresSource::startOver);
      case MqttSource _ -> pipeline.prepareState(MqttSource::acceptLostSession);
      case KafkaSource _ ->
          throw CommandErrors.USAGE
              .because("--from-start does not rewind a consumer group, which others may share")
              .with(ErrorField.REMEDY, NEW_GROUP);
      default -> {}
    }
  }

  static String whyNothingWasRead(Source source, boolean startedOver) {
    return switch (source) {
      case FileSource _ when !startedOver ->
          """
          Nothing new to read: a run resumes from its checkpoint, and the files have no records after it.
          To read them again, add --from-start.
          """;
      case KafkaSource _ ->
          "Nothing new to read: the topic has no records after the consumer group's offsets.\n"
              + NEW_GROUP;
      case PostgresSource _ when !startedOver ->
          "Nothing new to read: the tables have not changed. To copy them again, add --from-start.";
      case MqttSource _ when !startedOver ->
          "Nothing new to read: the broker holds no messages for the session.";
      default -> "Nothing to read: the source holds no records.";
    };
  }
}
