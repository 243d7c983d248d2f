package dev.weir.api.factory;

/** The settings of a connector that has none. */
public record NoSettings() {}
