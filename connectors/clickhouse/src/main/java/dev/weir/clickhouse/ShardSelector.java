package dev.weir.clickhouse;

import dev.weir.api.error.ErrorField;
import dev.weir.api.error.Errors;
import dev.weir.api.error.WeirException;
import dev.weir.api.sink.Table;
import dev.weir.api.type.Row;
import dev.weir.api.type.Type;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.ToLongFunction;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import net.jpountz.xxhash.XXHashFactory;

/**
 * Chooses a row's shard as a {@code Distributed} table does: the unsigned key modulo the total
 * weight selects a slot, and each shard has as many slots as its weight.
 */
record ShardSelector(Key key, List<ToLongFunction<Object>> hashes, int[] slots)
    implements Table.ShardKey {

  static ShardSelector of(
      String shardBy, Map<String, TargetColumn> columns, List<ClickHouseSettings.Shard> shards) {
    Key key = Key.parse(shardBy);
    List<ToLongFunction<Object>> hashes = new ArrayList<>();
    for (String name : key.columns()) {
      TargetColumn column = columns.get(name);
      if (column == null) {
        throw invalidKey("names no column that an insert can fill").within(name);
      }
      if (!key.hash().supports(column.type())) {
        throw invalidKey("cannot use a column of type " + column.type().name()).within(name);
      }
      hashes.add(key.hash().of(column.type()));
    }
    int[] slots =
        IntStream.range(0, shards.size())
            .flatMap(shard -> IntStream.generate(() -> shard).limit(shards.get(shard).weight()))
            .toArray();
    return new ShardSelector(key, List.copyOf(hashes), slots);
  }

  @Override
  public List<String> columns() {
    return key.columns();
  }

  @Override
  public int shardOf(Row values) {
    long hash = hashOf(values, 0);
    for (int i = 1; i < hashes.size(); i++) {
      hash = combine(hash, hashOf(values, i));
    }
    return slots[(int) Long.remainderUnsigned(hash, slots.length)];
  }

  private long hashOf(Row values, int index) {
    String column = key.columns().get(index);
    Object value = values.get(column);
    if (value == null) {
      throw Errors.FIELD_MISSING.because("shard_by needs it").within(column);
    }
    return hashes.get(index).applyAsLong(value);
  }

  /** How ClickHouse joins the hashes of several arguments. */
  private static long combine(long first, long second) {
    long multiplier = 0x9DDFEA08EB382D69L;
    long mixed = (first ^ second) * multiplier;
    mixed = (second ^ mixed ^ (mixed >>> 47)) * multiplier;
    return (mixed ^ (mixed >>> 47)) * multiplier;
  }

  private static long intHash64(long value) {
    long mixed = value ^ 0x4CF2D2BAAE6DA887L;
    mixed = (mixed ^ (mixed >>> 33)) * 0xFF51AFD7ED558CCDL;
    mixed = (mixed ^ (mixed >>> 33)) * 0xC4CEB9FE1A85EC53L;
    return mixed ^ (mixed >>> 33);
  }

  private static long xxHash64(byte[] bytes) {
    return XXHashFactory.safeInstance().hash64().hash(bytes, 0, bytes.length, 0);
  }

  private static byte[] bytesOf(UUID uuid) {
    return littleEndian(16)
        .putLong(uuid.getMostSignificantBits())
        .putLong(uuid.getLeastSignificantBits())
        .array();
  }

  private static ByteBuffer littleEndian(int size) {
    return ByteBuffer.allocate(size).order(ByteOrder.LITTLE_ENDIAN);
  }

  private static WeirException invalidKey(String reason) {
    return Errors.CONFIGURATION_INVALID
        .because(reason)
        .with(ErrorField.SETTING, "shard_by")
        .with(
            ErrorField.REMEDY,
            "Use an integer column, intHash64 or cityHash64 of integer columns, or xxHash64 of"
                + " integer, string and UUID columns. For any other key, write to the Distributed"
                + " table itself.");
  }

  enum Hash {
    NONE,
    INT_HASH_64,
    CITY_HASH_64,
    XX_HASH_64;

    private static final Pattern INTEGER = Pattern.compile("U?Int(8|16|32|64)");
    private static final Pattern BYTES =
        Pattern.compile("String|LowCardinality\\(String\\)|FixedString\\(\\d+\\)|UUID");

    boolean supports(NativeType type) {
      return INTEGER.matcher(type.name()).matches()
          || (this == XX_HASH_64 && BYTES.matcher(type.name()).matches());
    }

    /** The hash of a value as a column of this type stores it. */
    ToLongFunction<Object> of(NativeType column) {
      if (column.type() instanceof Type.Int type) {
        return value -> ofInteger(((Number) value).longValue(), type.bits());
      }
      if (column.name().startsWith("FixedString")) {
        int width = Integer.parseInt(SqlExpression.parse(column.name()).arguments().getFirst());
        return value -> xxHash64(Arrays.copyOf(StringForm.bytesOf(value), width));
      }
      return value ->
          xxHash64(value instanceof UUID uuid ? bytesOf(uuid) : StringForm.bytesOf(value));
    }

    private long ofInteger(long value, int bits) {
      return switch (this) {
        // The server widens a narrow integer to 32 bits, with its sign.
        case NONE -> bits == Long.SIZE ? value : value & 0xFFFF_FFFFL;
        case INT_HASH_64 -> intHash64(value);
        case CITY_HASH_64 -> intHash64(value & (-1L >>> (Long.SIZE - bits)));
        case XX_HASH_64 ->
            xxHash64(Arrays.copyOf(littleEndian(8).putLong(value).array(), bits / Byte.SIZE));
      };
    }
  }

  /** A sharding expression. */
  record Key(Hash hash, List<String> columns) {
    private static final String NAME = "\\s*(?:\\w+|`(?:[^`\\\\]|\\\\.)+`)\\s*";
    private static final Pattern FORM =
        Pattern.compile("%1$s|\\s*\\w+\\s*\\(%1$s(?:,%1$s)*\\)\\s*".formatted(NAME));

    static Key parse(String expression) {
      if (!FORM.matcher(expression).matches()) {
        throw invalidKey("is neither a column nor one function of columns");
      }
      SqlExpression parsed = SqlExpression.parse(expression);
      List<String> columns = parsed.arguments().stream().map(SqlQuoting::unquote).toList();
      if (columns.isEmpty()) {
        return new Key(Hash.NONE, List.of(SqlQuoting.unquote(parsed.name())));
      }
      return switch (parsed.name()) {
        case "cityHash64" -> new Key(Hash.CITY_HASH_64, columns);
        case "xxHash64" -> new Key(Hash.XX_HASH_64, columns);
        case String name when name.equals("intHash64") && columns.size() == 1 ->
            new Key(Hash.INT_HASH_64, columns);
        default -> throw invalidKey("cannot compute " + parsed.name() + " of these arguments");
      };
    }
  }
}
