package dev.weir.binding.fused;

import static dev.weir.api.format.Tape.ABSENT;
import static dev.weir.api.format.Tape.BOOL;
import static dev.weir.api.format.Tape.DECIMAL;
import static dev.weir.api.format.Tape.LIST;
import static dev.weir.api.format.Tape.LONG;
import static dev.weir.api.format.Tape.NULL;
import static dev.weir.api.format.Tape.OBJECT;
import static dev.weir.api.format.Tape.STRUCT;
import static dev.weir.api.format.Tape.TEXT;
import static java.util.Objects.requireNonNull;

import dev.weir.api.format.TapeLayout;
import dev.weir.binding.fused.SeenFields.Seen;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SequencedMap;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Lays out records that have no schema. Any field may be absent or of any kind, so only a new key
 * can make the code out of date. The layout has just the fields and parts that the code refers to.
 */
final class SchemalessInput implements TapeInput {
  private static final Kinds WHOLE =
      new Kinds(
          Kinds.of(ABSENT, NULL, BOOL, LONG, DECIMAL, TEXT, OBJECT).tags(),
          Set.of(BigInteger.class, BigDecimal.class, Map.class, List.class));

  private final SeenFields seen;
  private final Set<Object> whole;
  private final Function<TapeLayout, Consumer<Object>> readers;
  private final List<Node> nodes = new ArrayList<>();

  /** {@code whole} has the paths whose values are read as plain objects. */
  SchemalessInput(
      SeenFields seen, Set<Object> whole, Function<TapeLayout, Consumer<Object>> readers) {
    this.seen = seen;
    this.whole = whole;
    this.readers = readers;
    newNode(seen.root, new TapeNode.Frame(0)).offset();
  }

  @Override
  public TapeNode root() {
    return nodes.getFirst();
  }

  @Override
  public List<? extends TapeNode> nodes() {
    return nodes;
  }

  @Override
  public Consumer<Object> reader() {
    return readers.apply(nodes.getFirst().layout());
  }

  private Node newNode(Seen values, TapeNode.Frame frame) {
    nodes.add(new Node(values, frame));
    return nodes.getLast();
  }

  private final class Node extends TapeNode {
    private final Seen values;
    private @Nullable SequencedMap<String, Node> fields;
    private @Nullable Node element;
    private boolean refusesOthers;
    private int membersOffset;

    Node(Seen values, Frame frame) {
      super(values, frame);
      this.values = values;
    }

    @Override
    Kinds kinds() {
      return whole.contains(values) ? WHOLE : WHOLE.or(Kinds.of(STRUCT, LIST));
    }

    @Override
    @Nullable SequencedMap<String, Node> fields() {
      if (fields == null && !whole.contains(values)) {
        SequencedMap<String, Node> made = new LinkedHashMap<>();
        values.fields().forEach(each -> made.put(each.getKey(), newNode(each.getValue(), frame)));
        fields = made;
        offset();
      }
      return fields;
    }

    @Override
    @Nullable Node element() {
      if (element == null && !whole.contains(values)) {
        element = newNode(values.element(), Frame.ofElements());
        element.offset();
      }
      return element;
    }

    @Override
    boolean hasParts() {
      return fields != null || element != null;
    }

    @Override
    boolean isUsuallyList() {
      return values.wasList;
    }

    @Override
    boolean isOpen() {
      return true;
    }

    @Override
    void refuseOtherFields() {
      refusesOthers = true;
    }

    @Override
    int listMembers() {
      // A field that a step has dropped would otherwise be listed like one that no step names.
      requireNonNull(fields).values().forEach(Node::offset);
      membersOffset = frame.words;
      frame.words += 2;
      return membersOffset;
    }

    TapeLayout layout() {
      Map<String, TapeLayout> used = new LinkedHashMap<>();
      Map<String, Node> known = fields == null ? Map.of() : fields;
      known.forEach(
          (key, field) -> {
            if (field.isUsed()) {
              used.put(key, field.layout());
            }
          });
      Predicate<String> skips =
          key -> known.containsKey(key) || !(refusesOthers || seen.isMentioned(key));
      return new TapeLayout(
          offset(),
          fields == null ? null : used,
          skips,
          element == null ? null : element.layout(),
          frame.words,
          membersOffset);
    }
  }
}
