package dev.weir.acceptance.campaign;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** A small tmpfs, which can be filled to its last block. */
final class Disk implements AutoCloseable {
  private final Path root;

  /** Mounts it on a new folder. The script gives this process a mount namespace of its own. */
  Disk(Path root, int mebibytes) throws IOException {
    this.root = Files.createDirectories(root);
    run("mount", "-t", "tmpfs", "-o", "size=" + mebibytes + "m", "tmpfs", root.toString());
  }

  Path root() {
    return root;
  }

  void fill() throws IOException {
    byte[] block = new byte[1 << 20];
    try (OutputStream filler = Files.newOutputStream(filler())) {
      while (true) {
        filler.write(block);
      }
    } catch (IOException e) {
      // A running pipeline may have freed a little since.
      if (Files.getFileStore(root).getUsableSpace() > block.length) {
        throw e;
      }
    }
  }

  void free() throws IOException {
    Files.deleteIfExists(filler());
  }

  /** Unmounts it, and leaves what it held in a folder beside it. */
  @Override
  public void close() throws IOException {
    free();
    run("cp", "-R", root.toString(), root + "-kept");
    run("umount", root.toString());
  }

  private Path filler() {
    return root.resolve("ballast");
  }

  static void run(String... command) throws IOException {
    if (new ProcessBuilder(command).inheritIO().start().onExit().join().exitValue() != 0) {
      throw new IOException(List.of(command) + " failed");
    }
  }
}
