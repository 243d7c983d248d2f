package dev.weir.file;

import dev.weir.api.config.FactoryContext;
import dev.weir.api.config.SourceFactory;
import dev.weir.api.source.Source;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The {@code file} source of pipeline files. */
public final class FileSourceFactory implements SourceFactory<FileSourceSettings> {
  private static final Pattern EXTENSION = Pattern.compile("\\.(\\w+?)(\\.gz|\\.zst)?$");

  @Override
  public String name() {
    return "file";
  }

  @Override
  public Class<FileSourceSettings> settingsType() {
    return FileSourceSettings.class;
  }

  @Override
  public Source create(FileSourceSettings settings, FactoryContext context) {
    return FileSource.of(settings.path());
  }

  @Override
  public Optional<String> fileExtension(FileSourceSettings settings) {
    return extensionOf(settings.path());
  }

  private static Optional<String> extensionOf(Path path) {
    Matcher ending = EXTENSION.matcher(path.toString().toLowerCase(Locale.ROOT));
    return ending.find() ? Optional.of(ending.group(1)) : Optional.empty();
  }
}
