package dev.weir.avro;

import dev.weir.api.format.Read;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;

/**
 * Estimates the heap that the values of one schema take. A byte of input can stand for hundreds of
 * objects, so whatever the input can repeat is {@linkplain AvroCursor#chargeMemory charged} before
 * it is allocated: an array's or map's items all at once, and optional or recursive records one by
 * one.
 */
final class HeapEstimator {
  static final int OBJECT_BYTES = 52;
  private static final int REFERENCE_BYTES = 4;
  private static final int NUMBER_BYTES = 20;

  private final Set<Read<AvroCursor>> selfCharging =
      Collections.newSetFromMap(new IdentityHashMap<>());

  /** The bytes of one value, without the text of strings and the parts that charge themselves. */
  long of(Read<AvroCursor> node) {
    return switch (node) {
      case Read.Skip<AvroCursor> _, Read.Failing<AvroCursor> _ -> 0;
      case Read.Null<AvroCursor> _, Read.OfBoolean<AvroCursor> _, Read.Recursive<AvroCursor> _ ->
          REFERENCE_BYTES;
      case Read.OfLong<AvroCursor> _, Read.OfDouble<AvroCursor> _ -> NUMBER_BYTES;
      case Read.Union<AvroCursor>(_, var branches) ->
          branches.stream().mapToLong(this::of).max().orElse(0);
      case Read.Fields<AvroCursor> _ when selfCharging.contains(node) -> REFERENCE_BYTES;
      case Read.Fields<AvroCursor>(var members) ->
          OBJECT_BYTES + members.stream().mapToLong(member -> of(member.read())).sum();
      default -> OBJECT_BYTES;
    };
  }

  /** Makes a record charge its own size each time it is read. Other nodes stay as they are. */
  Read<AvroCursor> selfCharging(Read<AvroCursor> node) {
    if (!(node instanceof Read.Fields<AvroCursor> record) || selfCharging.contains(node)) {
      return node;
    }
    long bytes = of(record);
    List<Read.Member<AvroCursor>> members = new ArrayList<>(record.members());
    members.addFirst(new Read.Member<>("<memory>", new Read.Skip<>(in -> in.chargeMemory(bytes))));
    Read<AvroCursor> counting = new Read.Fields<>(List.copyOf(members));
    selfCharging.add(counting);
    return counting;
  }
}
