package dev.weir.file;

import dev.weir.api.config.Setting;
import java.nio.file.Path;

/**
 * The settings of a {@link FileSource}.
 *
 * @param path a file, a folder or a glob
 */
public record FileSourceSettings(@Setting("A file, a folder or a glob.") Path path) {}
