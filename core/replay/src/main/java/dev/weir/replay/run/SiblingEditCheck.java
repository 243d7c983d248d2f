package dev.weir.replay.run;

import static dev.weir.replay.store.ErrorRecords.haveSamePayload;
import static java.util.Objects.requireNonNull;

import dev.weir.api.error.WeirException;
import dev.weir.api.report.ErrorRecord;
import dev.weir.replay.store.ErrorLog;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds out how the edit of a payload affects the siblings of the edited record. It splits the
 * payload into its elements with and without the edit, and compares them. A listed sibling that the
 * edit changes is replayed too. If the edit changes, moves, adds or removes any other element, the
 * replay is unsafe.
 */
final class SiblingEditCheck {
  private static final String CHANGES_SIBLINGS =
      "the edit changes, moves, adds or removes other elements than those that failed,"
          + " or conflicts with the edit of a sibling";

  private final ReplayPlanner planner;
  private final Map<String, List<EditGroup>> byPayload = new LinkedHashMap<>();
  private final Set<String> withOwnEdit = new HashSet<>();
  private final Set<String> affected = new HashSet<>();

  /**
   * One edit of a payload, and the records that it may affect.
   *
   * @param edited the records for which the user gave this edit
   * @param members those and the payload's other listed records, as they are stored
   */
  private record EditGroup(List<ReplayItem> edited, List<ReplayItem> members) {
    List<ReplayItem> withEdit() {
      ErrorRecord.Original original = edited.getFirst().record().original();
      return members.stream()
          .map(each -> each.withRecord(each.record().withOriginal(original)))
          .toList();
    }
  }

  /** {@code chosen} are the records that have an edit. */
  SiblingEditCheck(ErrorLog.Selection chosen, ReplayPlanner planner) {
    this.planner = planner;
    chosen.records().forEach(this::addIfEdited);
    chosen.ofPayloads(byPayload.keySet()).forEach(this::addIfSibling);
  }

  /** Overrides the planner's decisions, and returns the dry run's failure or null. */
  @Nullable WeirException check(DryRun dryRun) {
    List<EditGroup> groups = byPayload.values().stream().flatMap(List::stream).toList();
    List<TrackedPayload> pair = new ArrayList<>();
    Iterator<EditGroup> next = groups.iterator();
    return dryRun.collectElements(
        groups.stream().flatMap(group -> Stream.of(group.members, group.withEdit())).toList(),
        payload -> {
          pair.add(payload);
          if (pair.size() == 2) {
            decide(next.next(), requireNonNull(pair.getFirst().elements), payload);
            pair.clear();
          }
        });
  }

  /** The ids of the records that an edit affects, including those that the user did not name. */
  Set<String> affected() {
    return affected;
  }

  private void addIfEdited(ErrorRecord stored) {
    if (planner.decide(stored) instanceof ReplayItem sent && isChanged(stored, sent)) {
      withOwnEdit.add(stored.id());
      // A payload that is sent whole, and safely so, has no siblings to check.
      if (sent.entryStage() == null && (!sent.path().isEmpty() || sent.unsafeReason() != null)) {
        EditGroup group = groupOf(sent);
        group.edited.add(sent);
        group.members.add(sent.withRecord(stored.withCurrentEdited(false)));
      }
    }
  }

  private void addIfSibling(ErrorRecord stored) {
    EditGroup group = requireNonNull(byPayload.get(stored.payloadId())).getFirst();
    if (!withOwnEdit.contains(stored.id())
        && planner.decide(stored, stored) instanceof ReplayItem sibling
        && sibling.sharesPayloadWith(group.members.getFirst())) {
      group.members.add(sibling);
    }
  }

  private static boolean isChanged(ErrorRecord stored, ReplayItem sent) {
    return sent.entryStage() != null
        || !haveSamePayload(stored.asEdited(), sent.record().asEdited());
  }

  private EditGroup groupOf(ReplayItem sent) {
    List<EditGroup> ofPayload =
        byPayload.computeIfAbsent(sent.record().payloadId(), _ -> new ArrayList<>());
    for (EditGroup group : ofPayload) {
      if (group.edited.getFirst().sharesPayloadWith(sent)) {
        return group;
      }
    }
    ofPayload.add(new EditGroup(new ArrayList<>(), new ArrayList<>()));
    return ofPayload.getLast();
  }

  private void decide(EditGroup group, ElementDigests before, TrackedPayload edit) {
    ElementDigests after = requireNonNull(edit.elements);
    String unsafeReason = group.edited.getFirst().unsafeReason();
    if (unsafeReason == null
        && !group.edited.stream()
            .allMatch(each -> each.path().isEmpty() || after.reaches(each.path()))) {
      // The edit is not stored: a later replay could not tell whether it moves the elements.
      skip(group, "the edited payload is not taken apart" + causeOf(edit));
      return;
    }
    Set<List<Integer>> changes = after.changesFrom(before);
    if (unsafeReason == null
        && !isSafe(group.members, changes, path -> after.hasOwnChange(path, before))) {
      unsafeReason = CHANGES_SIBLINGS;
    }
    if (unsafeReason == null
        && group.members.stream()
            .anyMatch(each -> before.has(each.path()) && !after.has(each.path()))) {
      // The next element would be sent under this one's id, and stay listed under its own.
      skip(group, "the edit removes a failed element; keep it in its place, and purge its record");
      return;
    }
    for (ReplayItem each : group.withEdit()) {
      if (unsafeReason != null) {
        include(new ReplayItem(each.record(), List.of(), each.sink(), null, unsafeReason));
      } else if (changes.contains(each.path())) {
        include(each);
      }
    }
  }

  /** True if each changed element is a failed one, or an ancestor or descendant of a failed one. */
  private static boolean isSafe(
      List<ReplayItem> members, Set<List<Integer>> changes, Predicate<List<Integer>> hasOwnChange) {
    Map<List<Integer>, Set<@Nullable String>> lackingSinks = new HashMap<>();
    Set<List<Integer>> ancestors = new HashSet<>();
    for (ReplayItem member : members) {
      lackingSinks.computeIfAbsent(member.path(), _ -> new HashSet<>()).add(member.sink());
      ancestorsOf(member.path()).forEach(ancestors::add);
    }
    List<List<Integer>> own = changes.stream().filter(hasOwnChange).toList();
    // Elements that different sinks lack could have been swapped.
    return own.stream().map(lackingSinks::get).filter(Objects::nonNull).distinct().count() <= 1
        && own.stream()
            .allMatch(
                path ->
                    lackingSinks.containsKey(path)
                        || ancestors.contains(path)
                        || ancestorsOf(path).anyMatch(lackingSinks::containsKey));
  }

  private static Stream<List<Integer>> ancestorsOf(List<Integer> path) {
    return IntStream.range(0, path.size()).mapToObj(length -> path.subList(0, length));
  }

  private static String causeOf(TrackedPayload edit) {
    return edit.outcomes.stream()
        .flatMap(outcome -> outcome.failures().stream())
        .findFirst()
        .map(failure -> ", because it fails at " + failure.stage() + " with " + failure.code())
        .orElse(" as before");
  }

  private void skip(EditGroup group, String reason) {
    group.edited.forEach(each -> planner.override(each.id(), new ReplayDecision.Skip(reason)));
  }

  private void include(ReplayItem item) {
    planner.override(item.id(), item);
    affected.add(item.id());
  }
}
