package dev.weir.toolkit.source;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.weir.api.ConnectorIdentity;
import dev.weir.api.source.Source;
import dev.weir.toolkit.disk.StateFile;
import java.nio.file.Path;
import java.util.List;
import java.util.UUID;

/**
 * The position of a {@link SingleLaneSource}, in the pipeline's state directory. The file also has
 * a digest of the place that was read, so that a source that now reads another place starts at 0.
 */
final class PositionFile implements SingleLaneSource.PositionStore {
  private final StateFile file;
  private final String placeDigest;

  PositionFile(Source source, Path stateDirectory) {
    file = new StateFile(stateDirectory.resolve("position"), "weir-position 1", 2);
    String place = ConnectorIdentity.place(source, source.description());
    placeDigest = UUID.nameUUIDFromBytes(place.getBytes(UTF_8)).toString();
  }

  @Override
  public long load() {
    Long position =
        file.read(lines -> lines.getFirst().equals(placeDigest) ? Long.parseLong(lines.get(1)) : 0);
    return requireNonNullElse(position, 0L);
  }

  @Override
  public void save(long position) {
    file.write(List.of(placeDigest, Long.toString(position)));
  }
}
