package dev.weir.acceptance.campaign;

import java.util.ArrayDeque;
import java.util.Deque;

/** Closes what was added to it, the last first. */
final class Resources implements AutoCloseable {
  private final Deque<AutoCloseable> added = new ArrayDeque<>();

  <T extends AutoCloseable> T add(T resource) {
    added.push(resource);
    return resource;
  }

  @Override
  public void close() {
    for (AutoCloseable resource : added) {
      try {
        resource.close();
      } catch (Exception e) {
        System.err.println("Cannot clean up: " + e);
      }
    }
  }
}
