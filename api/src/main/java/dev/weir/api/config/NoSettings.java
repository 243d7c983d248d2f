package dev.weir.api.config;

/** The settings of a connector that has none. */
public record NoSettings() {}
