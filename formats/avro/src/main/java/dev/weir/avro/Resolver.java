package dev.weir.avro;

import static dev.weir.avro.SchemaMatcher.describe;
import static java.util.Objects.requireNonNull;

import dev.weir.api.error.ErrorField;
import dev.weir.api.error.Errors;
import dev.weir.api.error.WeirException;
import dev.weir.api.format.Read;
import dev.weir.api.type.Type;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.avro.Schema;
import org.jspecify.annotations.Nullable;

/** Builds the tree that reads one writer's schema, given the schema that the pipeline expects. */
final class Resolver {
  /** References to named types can double the tree at each level, so a short schema can be huge. */
  private static final int MAX_TYPES = 50_000;

  static final int MAX_DEPTH = 200;

  /** How the reader's schema is applied. */
  enum Mode {
    /** The specification's resolution: values come out as the reader's schema says. */
    PROJECT,
    /**
     * Values come out as they were written, and no field is lost. The reader's schema only supplies
     * defaults for fields that the writer lacks, and new names for renamed fields.
     */
    COMPLETE
  }

  private final Mode mode;
  private final StringCaches strings;
  private final List<RecordTree> records = new ArrayList<>();
  private final HeapEstimator heap = new HeapEstimator();
  private int recursions;
  private int types;
  private int depth;

  /** A record's tree, which is empty while it is being built. */
  private record RecordTree(
      Schema writer,
      Schema reader,
      boolean withTypeField,
      AtomicReference<Read<AvroCursor>> tree) {}

  private Resolver(Mode mode, StringCaches strings) {
    this.mode = mode;
    this.strings = strings;
  }

  static Read<AvroCursor> resolve(Schema writer, Schema reader, Mode mode, StringCaches strings) {
    return new Resolver(mode, strings).value(writer, reader, "");
  }

  private Read<AvroCursor> value(Schema writer, Schema reader, String path) {
    if (writer.isUnion()) {
      return union(writer, reader, path);
    }
    Schema target = targetOf(writer, reader);
    if (target == null) {
      throw mismatch(cannotRead(writer, reader), path);
    }
    return matched(writer, target, hasSeveralRecords(reader), path);
  }

  /**
   * Reads a writer's type, which is not a union, as the reader's type that matches it.
   *
   * @param withTypeField whether a record gets the field {@code _type}, as one of several records
   *     in a union
   */
  private Read<AvroCursor> matched(
      Schema writer, Schema target, boolean withTypeField, String path) {
    if (++types > MAX_TYPES || ++depth > MAX_DEPTH) {
      throw mismatch(
          "the schema expands to over " + MAX_TYPES + " types or " + MAX_DEPTH + " levels", "");
    }
    Read<AvroCursor> read =
        switch (writer.getType()) {
          case RECORD -> record(writer, target, withTypeField, path);
          case ARRAY -> array(writer, target, path);
          case MAP -> map(writer, target, path);
          default -> ScalarReads.of(writer, mode == Mode.PROJECT ? target : writer, path, strings);
        };
    depth--;
    return read;
  }

  private @Nullable Schema targetOf(Schema writer, Schema reader) {
    Schema match = isSame(writer, reader) ? writer : SchemaMatcher.find(writer, reader);
    return match == null && mode == Mode.COMPLETE ? writer : match;
  }

  private static boolean hasSeveralRecords(Schema schema) {
    return schema.isUnion()
        && schema.getTypes().stream().filter(each -> each.getType() == Schema.Type.RECORD).count()
            > 1;
  }

  /** A branch that the reader lacks fails only the payloads that use it, unless all would. */
  private Read<AvroCursor> union(Schema writer, Schema reader, String path) {
    boolean withTypeField =
        hasSeveralRecords(reader) || (mode == Mode.COMPLETE && hasSeveralRecords(writer));
    List<Read<AvroCursor>> branches = new ArrayList<>();
    for (Schema branch : writer.getTypes()) {
      Schema target = targetOf(branch, isSame(writer, reader) ? branch : reader);
      branches.add(
          target == null
              ? failing(cannotRead(branch, reader))
              : heap.selfCharging(matched(branch, target, withTypeField, path)));
    }
    int count = branches.size();
    if (count == 0) {
      return failing("a union has no branches");
    }
    if (branches.stream().allMatch(Read.Failing.class::isInstance)) {
      throw mismatch(cannotRead(writer, reader), path);
    }
    return new Read.Union<>(in -> in.readBranch(count), List.copyOf(branches));
  }

  private Read<AvroCursor> array(Schema writer, Schema reader, String path) {
    Read<AvroCursor> item = value(writer.getElementType(), reader.getElementType(), path);
    long bytes = heap.of(item);
    return new Read.Elements<>(
        Schemas.takesNoBytes(writer.getElementType())
            ? in -> in.chargeMemory(in.readCountOfEmpty(), bytes)
            : in -> in.chargeMemory(in.readCount(), bytes),
        item);
  }

  private Read<AvroCursor> map(Schema writer, Schema reader, String path) {
    Function<AvroCursor, String> key = strings.keys(path);
    Read<AvroCursor> value = value(writer.getValueType(), reader.getValueType(), path);
    // The key, and the map's own entry.
    long bytes = heap.of(value) + 2L * HeapEstimator.OBJECT_BYTES;
    return new Read.Entries<>(
        in -> in.chargeMemory(in.readCount(), bytes),
        new Read.OfObject<>(Type.TEXT, key, AvroCursor::skipBytes),
        value);
  }

  /**
   * Each use of a record type gets its own tree, and so its own string caches. Recursive types
   * share one tree, since types that all refer to each other would have too many uses.
   */
  private Read<AvroCursor> record(
      Schema writer, Schema reader, boolean withTypeField, String path) {
    for (RecordTree known : records) {
      if (isSame(known.writer, writer)
          && isSame(known.reader, reader)
          && known.withTypeField == withTypeField) {
        recursions++;
        Read<AvroCursor> done = known.tree.get();
        return done != null ? done : new Read.Recursive<>(() -> requireNonNull(known.tree.get()));
      }
    }
    RecordTree self = new RecordTree(writer, reader, withTypeField, new AtomicReference<>());
    records.add(self);
    int recursionsBefore = recursions;
    List<Read.Member<AvroCursor>> members = members(writer, reader, path);
    Read<AvroCursor> fields =
        new Read.Fields<>(withTypeField ? withTypeName(members, reader) : members);
    if (recursions == recursionsBefore) {
      records.removeLast();
      return fields;
    }
    Read<AvroCursor> counting = heap.selfCharging(fields);
    self.tree.set(counting);
    return counting;
  }

  /** Adds the field {@code _type}, with more underscores if the record has that name already. */
  private static List<Read.Member<AvroCursor>> withTypeName(
      List<Read.Member<AvroCursor>> members, Schema record) {
    List<String> taken = members.stream().map(Read.Member::name).toList();
    String field = "_type";
    while (taken.contains(field)) {
      field = "_" + field;
    }
    String name = record.getFullName();
    Read.Member<AvroCursor> type =
        new Read.Member<>(field, new Read.OfObject<>(Type.TEXT, _ -> name, _ -> {}));
    return Stream.concat(Stream.of(type), members.stream()).toList();
  }

  /** The writer's fields in their order, and then the defaults of those that it lacks. */
  private List<Read.Member<AvroCursor>> members(Schema writer, Schema reader, String path) {
    Map<String, Schema.Field> readerFields = readerFieldsByWrittenName(writer, reader);
    List<Read.Member<AvroCursor>> members = new ArrayList<>();
    Map<String, Schema.Field> unwritten = new LinkedHashMap<>();
    reader.getFields().forEach(field -> unwritten.put(field.name(), field));
    int emptySurplus = 0;
    for (Schema.Field written : writer.getFields()) {
      Schema.Field wanted =
          readerFields.getOrDefault(written.name(), mode == Mode.COMPLETE ? written : null);
      if (wanted == null) {
        members.add(
            new Read.Member<>(written.name(), new Read.Skip<>(Skipper.of(written.schema()))));
      } else {
        unwritten.remove(wanted.name());
        members.add(member(written, wanted, path));
        emptySurplus += Schemas.takesNoBytes(written.schema()) ? 1 : -1;
      }
    }
    if (emptySurplus > 0) {
      // Counts the fields that take no bytes, beyond one for each field that does. Otherwise nested
      // empty records would turn one byte into millions of values.
      int count = emptySurplus;
      members.addFirst(
          new Read.Member<>("<empty>", new Read.Skip<>(in -> in.spendEmptyValues(count))));
    }
    FieldDefaults defaults = new FieldDefaults(reader);
    for (Schema.Field wanted : unwritten.values()) {
      if (!defaults.tryAdd(wanted, () -> member(wanted, wanted, path)) && mode == Mode.PROJECT) {
        throw mismatch(
            "the writer's schema lacks this field, and the reader schema gives no valid default",
            child(path, wanted));
      }
    }
    members.addAll(defaults.members());
    return List.copyOf(members);
  }

  private Read.Member<AvroCursor> member(Schema.Field written, Schema.Field wanted, String path) {
    return new Read.Member<>(
        wanted.name(), value(written.schema(), wanted.schema(), child(path, wanted)));
  }

  /** Pairs fields by name, and those that are left over by alias. */
  private Map<String, Schema.Field> readerFieldsByWrittenName(Schema writer, Schema reader) {
    Map<String, Schema.Field> readerFields = new HashMap<>();
    List<Schema.Field> unpaired = new ArrayList<>();
    for (Schema.Field wanted : reader.getFields()) {
      if (writer.getField(wanted.name()) != null) {
        readerFields.put(wanted.name(), wanted);
      } else {
        unpaired.add(wanted);
      }
    }
    for (Schema.Field wanted : unpaired) {
      writer.getFields().stream()
          .filter(
              written -> isRenamed(written, wanted) && !readerFields.containsKey(written.name()))
          .findFirst()
          .ifPresent(written -> readerFields.put(written.name(), wanted));
    }
    return readerFields;
  }

  /** In COMPLETE mode the writer may be the newer schema, so its aliases count too. */
  private boolean isRenamed(Schema.Field written, Schema.Field wanted) {
    return wanted.aliases().contains(written.name())
        || (mode == Mode.COMPLETE && written.aliases().contains(wanted.name()));
  }

  @SuppressWarnings("ReferenceEquality") // Schema.equals ignores aliases, and walks both schemas.
  private static boolean isSame(Schema one, Schema other) {
    return one == other;
  }

  private static String child(String path, Schema.Field field) {
    return path.isEmpty() ? field.name() : path + "." + field.name();
  }

  private static Read<AvroCursor> failing(String reason) {
    return new Read.Failing<>(() -> AvroCursor.malformed(reason));
  }

  private static String cannotRead(Schema writer, Schema reader) {
    return "the writer's " + describe(writer) + " cannot be read as " + describe(reader);
  }

  private static WeirException mismatch(String reason, String path) {
    return Errors.SCHEMA_MISMATCH
        .because(reason)
        .with(ErrorField.FIELD, path.isEmpty() ? null : path);
  }
}
