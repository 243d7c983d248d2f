package dev.weir.engine.chain;

import java.util.List;

/**
 * What a built chain consists of.
 *
 * @param stages the names of all stages, in order
 * @param fanOuts the names of those that can make several records of one
 * @param holdsRecords whether a stage may hold records back, and emit them during a later payload
 */
public record ChainOutline(List<String> stages, List<String> fanOuts, boolean holdsRecords) {}
