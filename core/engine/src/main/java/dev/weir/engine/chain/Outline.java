package dev.weir.engine.chain;

import java.util.List;

/**
 * What a built chain consists of.
 *
 * @param stages the names of all stages, in order
 * @param fanOuts the names of those that can make several records of one
 * @param holdsRecords whether what comes out may stem from an earlier payload than the one in hand
 */
public record Outline(List<String> stages, List<String> fanOuts, boolean holdsRecords) {}
