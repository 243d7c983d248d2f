package dev.weir.api.format;

import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Where a format that has no schema puts one value on a {@link Tape}. A scalar of any kind may go
 * there. So may a struct or a list: by its parts if the layout has them, and otherwise as a plain
 * object. A field that a struct lacks must have the tag {@link Tape#ABSENT}.
 *
 * @param offset of the value's two words, in its frame
 * @param fields the layouts of a struct's fields, which lie in the same frame
 * @param skips whether a field that is not in {@code fields} is just validated. If not, the payload
 *     needs the {@linkplain Tape#fallback() general path}. It is slow, so cache its answers.
 * @param element the layout of each element of a list, in the element's own frame
 * @param frameWords for the record and for an element, the size of its frame
 * @param membersOffset for the record, the place of a struct that lists all its members in the
 *     input's order, or else 0. Each has a frame of {@link #MEMBER_WORDS}. The key of one in {@code
 *     fields} is its offset, as a {@code LONG}. Any other that {@code skips} accepts has its key as
 *     a text, and its value. There, the bits of a struct or a list are the position of its first
 *     member, or 0.
 */
public record TapeLayout(
    int offset,
    @Nullable Map<String, TapeLayout> fields,
    Predicate<String> skips,
    @Nullable TapeLayout element,
    int frameWords,
    int membersOffset) {
  // The offsets in a member's frame, and its size.
  public static final int MEMBER_KEY = 1;
  public static final int MEMBER_VALUE = 3;
  public static final int MEMBER_WORDS = 5;
}
