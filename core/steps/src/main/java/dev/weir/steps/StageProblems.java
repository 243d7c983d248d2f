package dev.weir.steps;

import dev.weir.api.error.ErrorField;
import dev.weir.api.error.WeirException;
import dev.weir.yaml.Location;
import dev.weir.yaml.Problems;

/** Collects the type errors of one stage, and adds the stage's name to each. */
record StageProblems(String stage, Problems problems) {
  void add(Location location, WeirException failure) {
    problems.add(location, failure.with(ErrorField.STAGE, stage));
  }
}
