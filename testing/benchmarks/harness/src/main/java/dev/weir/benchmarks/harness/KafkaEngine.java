package dev.weir.benchmarks.harness;

import dev.weir.benchmarks.harness.Results.Sample;
import dev.weir.examples.flagship.Sensors;
import dev.weir.testservers.ClickHouseServer;
import dev.weir.testservers.KafkaServer;
import java.time.Duration;
import java.time.Instant;
import java.util.UUID;
import java.util.concurrent.ExecutionException;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;

/** Runs the flagship in ClickHouse itself: a Kafka table, and a materialized view over it. */
record KafkaEngine(ClickHouseServer clickHouse, KafkaServer kafka) {
  private static final Duration STALL_LIMIT = Duration.ofMinutes(2);
  private static final Duration LOOK_EVERY = Duration.ofMillis(100);

  /** Drains the topic into the workload's table. */
  void store(Job job, long messages) throws InterruptedException {
    reset();
    drain(job, messages, job.workload().tableName());
    reset();
  }

  /** Drains the topic into a Null table of the same columns, so that storage is not timed. */
  Sample discard(Job job, long messages) throws InterruptedException {
    reset();
    clickHouse.query(
        "CREATE TABLE engine.discarded ENGINE = Null EMPTY AS SELECT * FROM "
            + job.workload().tableName());
    clickHouse.query(
        "CREATE MATERIALIZED VIEW engine.counts ENGINE = Memory"
            + " AS SELECT count() AS rows FROM engine.discarded");
    long start = System.nanoTime();
    Duration before = clickHouse.cpuTime();
    drain(job, messages, "engine.discarded");
    Duration cpu = clickHouse.cpuTime().minus(before);
    Duration clock = Duration.ofNanos(System.nanoTime() - start);
    long rows = Long.parseLong(clickHouse.query("SELECT sum(rows) FROM engine.counts"));
    reset();
    // The server is already running, so all of its time is steady.
    return new Sample(rows, cpu, clock, (double) cpu.toNanos() / rows);
  }

  private void reset() {
    clickHouse.query("DROP DATABASE IF EXISTS engine SYNC");
    clickHouse.query("CREATE DATABASE engine");
  }

  private void drain(Job job, long messages, String table) throws InterruptedException {
    String group = UUID.randomUUID().toString();
    String statements =
        Sensors.resource(KafkaEngine.class, "kafka-engine.sql")
            .replace("{brokers}", job.brokers())
            .replace("{topic}", job.topic())
            .replace("{group}", group)
            .replace("{registry}", job.registry())
            .replace("{table}", table);
    for (String statement : statements.split(";", -1)) {
      clickHouse.query(statement);
    }
    awaitCommit(group, messages);
  }

  /** The engine commits once a block is written. Asking Kafka costs the server nothing. */
  private void awaitCommit(String group, long messages) throws InterruptedException {
    try (Admin admin = kafka.admin()) {
      Instant movedAt = Instant.now();
      for (long done = 0; done < messages; ) {
        Thread.sleep(LOOK_EVERY);
        long committed = committed(admin, group);
        if (committed > done) {
          done = committed;
          movedAt = Instant.now();
        } else if (Instant.now().isAfter(movedAt.plus(STALL_LIMIT))) {
          throw new IllegalStateException(
              "The Kafka engine stalled: "
                  + clickHouse.query("SELECT exceptions.text FROM system.kafka_consumers"));
        }
      }
    }
  }

  private static long committed(Admin admin, String group) throws InterruptedException {
    try {
      return admin
          .listConsumerGroupOffsets(group)
          .partitionsToOffsetAndMetadata()
          .get()
          .values()
          .stream()
          .mapToLong(OffsetAndMetadata::offset)
          .sum();
    } catch (ExecutionException e) {
      throw new IllegalStateException(e);
    }
  }
}
