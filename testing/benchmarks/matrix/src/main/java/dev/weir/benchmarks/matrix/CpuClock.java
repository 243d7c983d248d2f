package dev.weir.benchmarks.matrix;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.lang.management.ManagementFactory;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/**
 * The CPU time of this process on Linux, less that of the JIT compilers and of the calling thread.
 * Garbage collection and the kernel's work count.
 */
final class CpuClock {
  private static final int CLOCK_PROCESS_CPUTIME_ID = 2;

  /** The JDK's own figure for a process moves in steps of 10 ms. */
  private static final MethodHandle CLOCK_GETTIME = clockGettime();

  private final List<Path> compilers = new ArrayList<>();

  /** Needs a JVM whose compiler threads do not come and go. */
  CpuClock() throws IOException {
    try (DirectoryStream<Path> threads = Files.newDirectoryStream(Path.of("/proc/self/task"))) {
      for (Path thread : threads) {
        if (Files.readString(thread.resolve("comm")).contains("CompilerThre")) {
          compilers.add(thread.resolve("schedstat"));
        }
      }
    }
  }

  long nanos() {
    try (Arena arena = Arena.ofConfined()) {
      long excluded = ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime();
      for (Path compiler : compilers) {
        excluded += Long.parseLong(Files.readString(compiler).split(" ", 2)[0]);
      }
      MemorySegment time = arena.allocate(JAVA_LONG, 2);
      CLOCK_GETTIME.invokeExact(CLOCK_PROCESS_CPUTIME_ID, time);
      return time.getAtIndex(JAVA_LONG, 0) * 1_000_000_000
          + time.getAtIndex(JAVA_LONG, 1)
          - excluded;
    } catch (Throwable e) {
      throw new IllegalStateException("The CPU time cannot be read", e);
    }
  }

  @SuppressWarnings("restricted") // The signature is that of POSIX.
  private static MethodHandle clockGettime() {
    Linker linker = Linker.nativeLinker();
    return linker.downcallHandle(
        linker.defaultLookup().findOrThrow("clock_gettime"),
        FunctionDescriptor.ofVoid(JAVA_INT, ADDRESS));
  }
}
