package dev.weir.file;

import dev.weir.api.config.FactoryContext;
import dev.weir.api.config.SourceFactory;
import dev.weir.api.source.Source;

/** The {@code stdin} source of pipeline files. */
public final class StdinSourceFactory implements SourceFactory<StdinSourceFactory.StdinSettings> {
  /** Standard input has no settings. */
  public record StdinSettings() {}

  @Override
  public String name() {
    return "stdin";
  }

  @Override
  public Class<StdinSettings> settingsType() {
    return StdinSettings.class;
  }

  @Override
  public Source create(StdinSettings settings, FactoryContext context) {
    return new StdinSource();
  }
}
