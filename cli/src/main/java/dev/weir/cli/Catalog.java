package dev.weir.cli;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNull;

import dev.weir.api.error.ErrorDescriptor;
import dev.weir.api.error.Errors;
import java.io.File;
import java.io.IOException;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * Every error descriptor that is a constant of a class under {@code dev.weir}. The class path is
 * searched, so that a connector's new code needs no registering.
 */
final class Catalog {
  private static final String PACKAGE = "dev/weir";
  private static final String ENDING = ".class";

  private final SortedMap<String, ErrorDescriptor> byCode = new TreeMap<>();

  private Catalog() {}

  static SortedMap<String, ErrorDescriptor> byCode() {
    Catalog catalog = new Catalog();
    try {
      for (String entry : System.getProperty("java.class.path").split(File.pathSeparator, -1)) {
        catalog.addEntry(Path.of(entry));
      }
    } catch (IOException | ReflectiveOperationException e) {
      throw Errors.INTERNAL_FAILURE.causedBy(e);
    }
    return catalog.byCode;
  }

  private void addEntry(Path entry) throws IOException, ReflectiveOperationException {
    if (Files.isRegularFile(entry)) {
      try (FileSystem jar = FileSystems.newFileSystem(entry)) {
        addTree(jar.getPath("/"));
      }
    } else {
      addTree(entry);
    }
  }

  private void addTree(Path root) throws IOException, ReflectiveOperationException {
    if (!Files.isDirectory(root.resolve(PACKAGE))) {
      return;
    }
    try (Stream<Path> files = Files.walk(root.resolve(PACKAGE))) {
      for (Path file : files.filter(file -> file.toString().endsWith(ENDING)).toList()) {
        if (Files.readString(file, ISO_8859_1).contains(ErrorDescriptor.class.descriptorString())) {
          String name = root.relativize(file).toString().replace(ENDING, "");
          addConstants(name.replace(root.getFileSystem().getSeparator(), "."));
        }
      }
    }
  }

  private void addConstants(String className) throws ReflectiveOperationException {
    Class<?> type = Class.forName(className, false, Catalog.class.getClassLoader());
    for (Field field : type.getDeclaredFields()) {
      if (field.getType() == ErrorDescriptor.class && Modifier.isStatic(field.getModifiers())) {
        field.setAccessible(true);
        ErrorDescriptor descriptor = (ErrorDescriptor) requireNonNull(field.get(null));
        byCode.put(descriptor.code(), descriptor);
      }
    }
  }
}
