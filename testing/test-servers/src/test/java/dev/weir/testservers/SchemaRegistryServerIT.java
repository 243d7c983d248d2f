package dev.weir.testservers;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.testservers.SchemaRegistryServer.Reference;
import org.junit.jupiter.api.Test;

final class SchemaRegistryServerIT {
  @Test
  void servesASchemaWithItsReferences() {
    SchemaRegistryServer registry = SchemaRegistryServer.shared();
    registry.register(
        "colour",
        """
        {"type": "enum", "name": "shop.Colour", "symbols": ["RED"]}
        """);
    int id =
        registry.register(
            "hats-value",
            """
            {"type": "record", "name": "Hat", "fields": [{"name": "c", "type": "shop.Colour"}]}
            """,
            new Reference("shop.Colour", "colour", 1));

    assertThat(Http.get(registry.url() + "/schemas/ids/" + id))
        .contains("Hat", "\"subject\":\"colour\"");
    assertThat(Http.get(registry.url() + "/subjects/colour/versions/1")).contains("RED");
  }
}
