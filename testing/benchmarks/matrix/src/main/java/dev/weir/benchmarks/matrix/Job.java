package dev.weir.benchmarks.matrix;

import java.nio.file.Path;

/**
 * The description of one run, which is sent to the timed JVM.
 *
 * @param large whether it is the run of 10 N records, whose heap is measured
 * @param name is new for each run, and names its pipeline, and any topic, group or table
 * @param address of the one server or listener in the run, if there is one
 * @param registry the schema registry's address, if it is needed
 */
record Job(
    String part,
    Shape shape,
    int records,
    boolean large,
    boolean yaml,
    String name,
    String folder,
    String address,
    String registry) {

  Job at(String server) {
    return new Job(part, shape, records, large, yaml, name, folder, server, registry);
  }

  Job withRegistry(String url) {
    return new Job(part, shape, records, large, yaml, name, folder, address, url);
  }

  /** Names the input, which all runs of the same shape and size share. */
  String dataset() {
    return shape + "_" + records;
  }

  Path input(String extension) {
    return Path.of(folder, dataset() + "." + extension);
  }

  /** Holds all that the run writes, and is deleted after it. */
  Path scratch() {
    return Path.of(folder, name);
  }

  Path output() {
    return scratch().resolve("output");
  }
}
