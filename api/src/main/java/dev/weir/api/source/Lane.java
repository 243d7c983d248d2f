package dev.weir.api.source;

/**
 * One ordered stream of payloads: a partition, a file, a replication slot.
 *
 * @param stream the topic, path or table
 * @param part tells apart the lanes of one stream: a partition's number, or a file's identity.
 *     Empty if there is only ever one.
 */
public record Lane(String stream, String part) {
  @Override
  public String toString() {
    return part.isEmpty() ? stream : stream + "/" + part;
  }
}
