package dev.weir.steps;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.api.type.Field;
import dev.weir.api.type.Row;
import dev.weir.api.type.Type;
import java.util.Arrays;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Fields whose names are alike. */
final class SpellingsTest extends StepsFixture {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          set: { _id: 9 }                    | [{id=1, _id=9}, {_id=9}, {id=3, _id=9}]
          set: { _k: 9, v: 0 + _k }          | [{id=1, _k=9, v=9}, {_id=2, _k=9, v=9}, {id=3, _id=4, _k=9, v=9}]
          drop: id                           | [{}, {_id=2}, {_id=4}]
          rename: { _id: key }               | [{id=1}, {key=2}, {id=3, key=4}]
          select: [id]                       | [{id=1}, {}, {id=3}]
          filter: true, required: id         | [{id=1}, {id=3, _id=4}]
          """)
  void leadingUnderscoreIsPartOfAName(String step, String rows) {
    given("{'id':1}", "{'_id':2}", "{'id':3,'_id':4}");

    assertThat(output("- { " + step + " }")).hasToString(rows);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          select: [e, E]                     | [{e=1}, {E=1}, {e=2, E=3}]
          select: { a: e, b: E }             | [{a=1}, {b=1}, {a=2, b=3}]
          select: { v: '[e, E]' }            | [{v=[1, null]}, {v=[null, 1]}, {v=[2, 3]}]
          rename: { e: a, E: b }             | [{a=1}, {b=1}, {a=2, b=3}]
          set: { e: e, E: 9 }                | [{e=1, E=9}, {E=9, e=1}, {e=2, E=9}]
          cast: { e: text, E: double }       | [{e=1}, {E=1.0}, {e=2, E=3.0}]
          filter: true, required: [e, E]     | [{e=2, E=3}]
          dedupe: { key: [e, E] }            | [{e=1}, {E=1}, {e=2, E=3}]
          """)
  void stepThatNamesTwoCasesMeansTwoFields(String step, String rows) {
    given("{'e':1}", "{'E':1}", "{'e':2,'E':3}");

    assertThat(output("- { " + step + " }")).hasToString(rows);
  }

  @Test
  void exactNameChangesOnlyItsOwnField() {
    given("{'e':1,'E':2}");

    assertThat(output("- set: { E: 9 }\n- cast: { E: double }\n- rename: { e: kind }"))
        .containsExactly("{kind=1, E=9.0}");
  }

  @Test
  void setOverwritesNoKeyThatMayBeAnotherField() {
    given("{'e':'trade'}", "{'E':1700}", "{'userId':1}");

    assertThat(output("- set: { e: 0, user_id: 0 }"))
        .containsExactly("{e=0, user_id=0}", "{user_id=0, e=0}");
    assertThat(errors()).singleElement().matches(error -> error.explanation().contains("e and E"));
  }

  @Test
  void readingTheWholeRecordDoesNotLetSetOverwriteAnotherSpelling() {
    given("{'e':'trade'}", "{'E':1700}");

    assertThat(output("- set: { e: size(record) }")).containsExactly("{e=1}");
    assertThat(errors()).singleElement().matches(error -> error.explanation().contains("e and E"));
  }

  @Test
  void setReplacesAColumnWhoseHeaderIsRespelled() {
    given(texts("Status"), Row.of("Status", "new"));

    assertThat(output("- set: { status: 0 }")).containsExactly("{status=0}");
  }

  @Test
  void dropRemovesEverySpelling() {
    given("{'password':1,'Password':2,'n':3}", "{'PASSWORD':1,'pass_word':2,'_password':3}");

    assertThat(output("- drop: [password]")).containsExactly("{n=3}", "{_password=3}");
  }

  @Test
  void dropRemovesEverySpellingFromTheSchema() {
    given(texts("Password", "PASSWORD", "n"), Row.of("Password", "", "PASSWORD", "", "n", "1"));

    assertThat(output("- drop: [password]")).containsExactly("{n=1}");
    assertThat(rig.recordType).hasToString("struct<n: text>");
  }

  @ParameterizedTest
  @Tag("safe-output")
  @ValueSource(strings = {"- select: [someone]", "- filter: someone == 'x'"})
  void refusalShowsNoNameOfTheSchema(String steps) {
    given(texts("someone@example.org"), Row.of("someone@example.org", ""));

    assertThat(run(steps).failure().render(true)).doesNotContain("example.org");
  }

  private static Type.Struct texts(String... names) {
    return Type.Struct.of(
        Arrays.stream(names).map(name -> Field.of(name, Type.TEXT)).toArray(Field[]::new));
  }
}
