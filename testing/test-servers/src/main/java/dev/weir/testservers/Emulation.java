package dev.weir.testservers;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Runs servers that are built only for x86-64. */
final class Emulation {
  static final boolean IS_NEEDED = !System.getProperty("os.arch").equals("amd64");

  private Emulation() {}

  /** The command line of such a program. Under emulation, its libraries are in {@code sysroot}. */
  static List<String> command(Path sysroot, Path program, String... arguments) {
    List<String> command = new ArrayList<>();
    if (IS_NEEDED) {
      command.addAll(List.of("qemu-x86_64", "-cpu", "max", "-L", sysroot.toString()));
    }
    command.add(program.toString());
    command.addAll(List.of(arguments));
    return command;
  }
}
