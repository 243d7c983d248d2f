package dev.weir.steps;

import dev.weir.api.error.ErrorField;
import dev.weir.api.error.WeirException;
import dev.weir.yaml.Location;
import dev.weir.yaml.Problems;

/** Where one stage reports what it cannot take of a struct. */
record Findings(String stage, Problems problems) {
  void add(Location location, WeirException failure) {
    problems.add(location, failure.with(ErrorField.STAGE, stage));
  }
}
