package dev.weir.replay;

import static java.util.Objects.requireNonNull;

import dev.weir.api.error.WeirException;
import dev.weir.api.report.ErrorRecord;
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
 * Finds out what the edit of a payload does to the siblings of the record that was edited, by
 * taking the payload apart with and without it. A listed sibling that the edit changes is replayed
 * with it. If it changes, moves, adds or removes any other, the replay is unsafe.
 */
final class SiblingEdits {
  private static final String DOUBT =
      "the edit changes, moves, adds or removes other elements than those that failed,"
          + " or conflicts with the edit of a sibling";

  private final Targets targets;
  private final Map<String, List<Family>> byPayload = new LinkedHashMap<>();
  private final Set<String> withOwnEdit = new HashSet<>();
  private final Set<String> joined = new HashSet<>();

  /**
   * One edit of a payload.
   *
   * @param edited the records that were given with it
   * @param members those and the payload's other listed records, as they are stored
   */
  private record Family(List<Target.Sent> edited, List<Target.Sent> members) {
    List<Target.Sent> withEdit() {
      ErrorRecord.Original original = edited.getFirst().record().original();
      return members.stream()
          .map(each -> each.withRecord(each.record().withOriginal(original)))
          .toList();
    }
  }

  /**
   * @param chosen the records that have an edit
   */
  SiblingEdits(Archive.Selection chosen, Targets targets) {
    this.targets = targets;
    chosen.read(chosen.entries().stream()).forEach(this::addIfEdited);
    chosen.ofPayloads(byPayload.keySet()).forEach(this::addIfSibling);
  }

  /** Overrides the targets of the records concerned. Returns the rehearsal's failure, if any. */
  @Nullable WeirException check(Rehearsal rehearsal) {
    List<Family> families = byPayload.values().stream().flatMap(List::stream).toList();
    List<Resend> pair = new ArrayList<>();
    Iterator<Family> next = families.iterator();
    return rehearsal.takeApart(
        families.stream().flatMap(family -> Stream.of(family.members, family.withEdit())).toList(),
        payload -> {
          pair.add(payload);
          if (pair.size() == 2) {
            decide(next.next(), requireNonNull(pair.getFirst().elements()), payload);
            pair.clear();
          }
        });
  }

  /** The ids of the records that an edit concerns, whether or not they were given with it. */
  Set<String> joined() {
    return joined;
  }

  private void addIfEdited(ErrorRecord stored) {
    if (targets.of(stored) instanceof Target.Sent sent && isChanged(stored, sent)) {
      withOwnEdit.add(stored.id());
      // What is sent whole without doubt has no siblings.
      if (sent.entryStage() == null && (!sent.path().isEmpty() || sent.doubt() != null)) {
        Family family = familyOf(sent);
        family.edited.add(sent);
        family.members.add(sent.withRecord(stored.withCurrentEdited(false)));
      }
    }
  }

  private void addIfSibling(ErrorRecord stored) {
    Family family = requireNonNull(byPayload.get(stored.payloadId())).getFirst();
    if (!withOwnEdit.contains(stored.id())
        && targets.of(stored, stored) instanceof Target.Sent sibling
        && sibling.sharesPayloadWith(family.members.getFirst())) {
      family.members.add(sibling);
    }
  }

  private static boolean isChanged(ErrorRecord stored, Target.Sent sent) {
    return sent.entryStage() != null
        || !Edits.haveOnePayload(stored.asEdited(), sent.record().asEdited());
  }

  private Family familyOf(Target.Sent sent) {
    List<Family> ofPayload =
        byPayload.computeIfAbsent(sent.record().payloadId(), _ -> new ArrayList<>());
    for (Family family : ofPayload) {
      if (family.edited.getFirst().sharesPayloadWith(sent)) {
        return family;
      }
    }
    ofPayload.add(new Family(new ArrayList<>(), new ArrayList<>()));
    return ofPayload.getLast();
  }

  private void decide(Family family, Elements before, Resend edit) {
    Elements after = requireNonNull(edit.elements());
    String doubt = family.edited.getFirst().doubt();
    if (doubt == null
        && !family.edited.stream()
            .allMatch(each -> each.path().isEmpty() || after.reaches(each.path()))) {
      // Nobody could tell later whether this edit has left the elements in their places.
      leave(family, "the edited payload is not taken apart" + causeOf(edit));
      return;
    }
    Set<List<Integer>> changes = after.changesFrom(before);
    if (doubt == null
        && !isSafe(family.members, changes, path -> after.hasOwnChange(path, before))) {
      doubt = DOUBT;
    }
    if (doubt == null
        && family.members.stream()
            .anyMatch(each -> before.has(each.path()) && !after.has(each.path()))) {
      // The next element would be sent under this one's id, and stay listed under its own.
      leave(
          family, "the edit removes a failed element; keep it in its place, and purge its record");
      return;
    }
    for (Target.Sent each : family.withEdit()) {
      if (doubt != null) {
        join(new Target.Sent(each.record(), List.of(), each.sink(), null, doubt));
      } else if (changes.contains(each.path())) {
        join(each);
      }
    }
  }

  /** Whether each changed record is one that failed, or leads to one, or is made of one. */
  private static boolean isSafe(
      List<Target.Sent> members,
      Set<List<Integer>> changes,
      Predicate<List<Integer>> hasOwnChange) {
    Map<List<Integer>, Set<@Nullable String>> lackingSinks = new HashMap<>();
    Set<List<Integer>> ancestors = new HashSet<>();
    for (Target.Sent member : members) {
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

  private static String causeOf(Resend edit) {
    return edit.fates().stream()
        .flatMap(fate -> fate.failures().stream())
        .findFirst()
        .map(failure -> ", because it fails at " + failure.stage() + " with " + failure.code())
        .orElse(" as before");
  }

  private void leave(Family family, String reason) {
    family.edited.forEach(each -> targets.override(each.record().id(), new Target.Left(reason)));
  }

  private void join(Target.Sent target) {
    targets.override(target.record().id(), target);
    joined.add(target.record().id());
  }
}
