package dev.weir.file;

import dev.weir.api.Settings;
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
  private static final Pattern EXTENSION = Pattern.compile("\\.(?!gz$|zst$)(\\w+)(\\.gz|\\.zst)?$");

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
    // A relative path has the pipeline file's folder in front of it by now.
    if (!settings.path().endsWith("-")) {
      return new FileSource(settings);
    }
    Settings.require(
        settings.minAge().isZero() && settings.moveTo() == null,
        "path",
        "is standard input, which takes neither min_age nor move_to");
    return new StdinSource();
  }

  /** A folder, or a glob that names no ending, has that of its first file. */
  @Override
  public Optional<String> fileExtension(FileSourceSettings settings) {
    FilePattern pattern = new FilePattern(settings.path());
    return extensionOf(pattern.glob())
        .or(() -> pattern.find().stream().findFirst().flatMap(FileSourceFactory::extensionOf));
  }

  private static Optional<String> extensionOf(Path path) {
    Matcher ending = EXTENSION.matcher(path.toString().toLowerCase(Locale.ROOT));
    return ending.find() ? Optional.of(ending.group(1)) : Optional.empty();
  }
}
