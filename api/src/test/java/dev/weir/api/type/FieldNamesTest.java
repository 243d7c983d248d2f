package dev.weir.api.type;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FieldNamesTest {
  @ParameterizedTest
  @CsvSource({
    "order_id,orderId",
    "Order ID,ORDER-ID",
    "_user_id,_userId",
    "line_2,line2",
    "q1_1,Q1-1",
    "class_,class"
  })
  void twoConventionsOfOneNameBind(String field, String wanted) {
    assertThat(FieldNames.of(List.of("other", field)).boundTo(wanted)).isEqualTo(1);
  }

  @ParameterizedTest
  @CsvSource({"_id,id", "id,_id", "__v,_v", "_,-", "q1_1,q11", "p99_9,p9_99"})
  void differentNamesDoNotBind(String field, String wanted) {
    assertThat(FieldNames.of(List.of(field)).boundTo(wanted)).isEqualTo(-1);
  }

  @ParameterizedTest
  @CsvSource({
    "orderId,ORDER_ID,true",
    "userID,user id,true",
    "_user_id,_userId,true",
    "e,E,false",
    "_type,_Type,false",
    "username,userName,false",
    "re_sign,res_ign,false"
  })
  void onlyNamesOfSeveralWordsArePlainlyOne(String one, String other, boolean expected) {
    assertThat(Field.areSameWords(one, other)).isEqualTo(expected);
    assertThat(Field.areSameWords(other, one)).isEqualTo(expected);
  }

  @Test
  void findsEverySpellingOfOneName() {
    FieldNames names = FieldNames.of(List.of("Password", "_password", "id", "password"));

    assertThat(names.allBoundTo("password")).containsExactly(0, 3);
    assertThat(names.boundTo("password")).isEqualTo(3);
    assertThat(names.boundTo("PASSWORD")).isEqualTo(-1);
  }
}
