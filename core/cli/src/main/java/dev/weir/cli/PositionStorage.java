package dev.weir.cli;

import dev.weir.Pipeline;
import dev.weir.api.error.ErrorField;
import dev.weir.api.source.Source;
import dev.weir.file.FileSource;
import dev.weir.jdbc.postgres.PostgresSource;
import dev.weir.kafka.KafkaSource;
import dev.weir.mqtt.MqttSource;

/** Where a source stores its position, which decides what {@code --from-start} does. */
enum PositionStorage {
  CHECKPOINT_FILE,
  CONSUMER_GROUP,
  REPLICATION_SLOT,
  BROKER_SESSION,
  NONE;

  private static final String NEW_GROUP =
      "To read it all again, set source.kafka.group to a new name, or reset the group's offsets.";

  static PositionStorage of(Source source) {
    return switch (source) {
      case FileSource _ -> CHECKPOINT_FILE;
      case KafkaSource _ -> CONSUMER_GROUP;
      case PostgresSource _ -> REPLICATION_SLOT;
      case MqttSource _ -> BROKER_SESSION;
      default -> NONE;
    };
  }

  /** Makes the next run read from the start, or throws a failure that explains how to. */
  void startOver(Pipeline<?> pipeline) {
    switch (this) {
      case CHECKPOINT_FILE -> pipeline.prepareState(FileSource::forgetCheckpoint);
      case CONSUMER_GROUP ->
          throw CommandErrors.USAGE
              .because("--from-start does not rewind a consumer group, which others may share")
              .with(ErrorField.REMEDY, NEW_GROUP);
      case REPLICATION_SLOT -> pipeline.prepareState(PostgresSource::startOver);
      case BROKER_SESSION -> pipeline.prepareState(MqttSource::acceptLostSession);
      case NONE -> {}
    }
  }

  String whyNothingWasRead(boolean startedOver) {
    return switch (startedOver ? NONE : this) {
      case CHECKPOINT_FILE ->
          """
          Nothing new to read: a run resumes from its checkpoint, and the files have no records after it.
          To read them again, add --from-start.
          """;
      case CONSUMER_GROUP ->
          "Nothing new to read: the topic has no records after the consumer group's offsets.\n"
              + NEW_GROUP;
      case REPLICATION_SLOT ->
          "Nothing new to read: the tables have not changed. To copy them again, add --from-start.";
      case BROKER_SESSION -> "Nothing new to read: the broker holds no messages for the session.";
      case NONE -> "Nothing to read: the source holds no records.";
    };
  }
}
