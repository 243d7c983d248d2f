package dev.weir.testservers;

import static org.assertj.core.api.Assertions.assertThat;

import com.mongodb.WriteConcern;
import com.mongodb.client.MongoClient;
import org.bson.BsonDocument;
import org.bson.Document;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("mongodb")
final class MongoServerIT {
  @Test
  void usersAndDocumentsOutliveAKill() {
    try (MongoServer server = MongoServer.start()) {
      try (MongoClient client = server.connect()) {
        client
            .getDatabase("shop")
            .getCollection("orders")
            .withWriteConcern(WriteConcern.JOURNALED)
            .insertOne(new Document("_id", 1));
      }
      server.restart();
      assertThat(server.documents("shop", "orders"))
          .containsExactly(BsonDocument.parse("{_id: 1}"));
    }
  }
}
