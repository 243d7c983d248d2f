package dev.weir.toolkit.sink;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Collections;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

final class DestinationsTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          jdbc:postgresql://db/shop?password=a | jdbc:postgresql://DB/shop?password=b&ssl=true | true
          mongodb://me:a@one,two/?w=1          | mongodb://you:b%40@two,three                  | true
          http://host/hook/?token=a            | https://host/hook?token=b                     | true
          one:9092, two:9092                   | SSL://two:9092                                | true
          one:9876;two:9876                    | two:9876                                      | true
          jdbc:postgresql://db/shop            | jdbc:postgresql://db/test                     | false
          jdbc:postgresql://db/shop            | jdbc:postgresql://staging/shop                | false
          http://host/hook/a                   | http://host/hook/b                            | false
          host:9092                            | host:9093                                     | false
          """)
  void aPlaceIsTheSameWhileOneOfItsServersIs(String before, String after, boolean isSame) {
    boolean isNew =
        Collections.disjoint(
            Destinations.of("t", List.of(before)), Destinations.of("t", List.of(after)));

    assertThat(isNew).isNotEqualTo(isSame);
  }
}
