package dev.weir.cli;

import com.mongodb.client.MongoClient;
import com.mongodb.client.model.CreateCollectionOptions;
import com.mongodb.client.model.Filters;
import com.mongodb.client.model.ValidationOptions;
import dev.weir.testservers.MongoServer;
import java.util.List;
import java.util.Map;
import org.bson.Document;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;

/** Apart from {@link SecretsIT}, which must also run where MongoDB cannot be installed. */
@Tag("mongodb")
final class MongoSecretsIT extends SecretsContract {
  @BeforeAll
  static void makeCollectionThatRejectsTheRecord() {
    try (MongoClient mongo = MongoServer.shared().connect()) {
      ValidationOptions rule = new ValidationOptions().validator(Filters.eq("name", ""));
      mongo
          .getDatabase("secrets")
          .createCollection("guarded", new CreateCollectionOptions().validationOptions(rule));
      mongo
          .getDatabase("admin")
          .runCommand(
              Document.parse("{createUser: 'guest', pwd: 's3cr3t-of-a-guest', roles: ['root']}"));
    }
  }

  @Override
  List<Case> cases() {
    return Case.table(
        """
          sink   mongodb auth.credentials.invalid url: 'mongodb://weir:SECRET@MONGO', database: secrets, collection: guarded
          sink   mongodb record.sink.rejected url: 'mongodb://guest:s3cr3t-of-a-guest@MONGO', database: secrets, collection: guarded
          """);
  }

  @Override
  Map<String, String> addresses() {
    return Map.of("MONGO", "127.0.0.1:" + MongoServer.shared().port());
  }
}
