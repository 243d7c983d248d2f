package dev.weir.api.format;

import java.time.LocalDateTime;
import java.time.ZoneId;
import org.jspecify.annotations.Nullable;

/** A date and time as it is written: at midnight if it has no time, and maybe in no zone. */
record ParsedTime(LocalDateTime local, @Nullable ZoneId zone) {}
