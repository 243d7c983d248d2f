package dev.weir.avro;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.api.error.ErrorField;
import dev.weir.api.error.Errors;
import dev.weir.api.error.WeirException;
import java.net.URLEncoder;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.Optional;
import java.util.Set;
import org.apache.avro.Schema;

/** Looks up schemas in a Confluent-compatible registry. Thread-safe; every look-up blocks. */
class Registry {
  private static final int MAX_REFERENCES = 256;

  // The registry's own error codes. A bare 404 could come from any web server.
  private static final Set<Integer> NO_SUCH_SUBJECT_OR_VERSION = Set.of(40401, 40402);
  private static final Set<Integer> NO_SUCH_SCHEMA = Set.of(40403);
  private static final Set<Integer> NOT_IN_SUBJECT = Set.of(40401, 40403);

  private final RegistryHttp http;

  /**
   * A schema with all that it refers to.
   *
   * @param digest of the schema's text
   * @param context what the subjects of its context start with, as in {@code :.name:}; empty for
   *     the default one
   */
  record Entry(SchemaId id, Schema schema, String digest, String context) {
    Entry(SchemaId id, Schema schema, String context) {
      this(id, schema, digestOf(schema), context);
    }
  }

  /**
   * @param subject from which the registry infers the context; empty if there is none
   * @param context the context of references, unless the registry's reply names another
   */
  record Query(SchemaId id, String subject, String context) {}

  Registry(AvroSettings settings) {
    this.http = new RegistryHttp(settings);
  }

  /** Empty if the registry itself says that it has no such subject. */
  Optional<Entry> latest(String subject) {
    try {
      return version(subject, "latest").map(reply -> entry(idOf(reply), reply, ""));
    } catch (WeirException e) {
      throw located(e, subject);
    }
  }

  /** Empty if the registry itself says that it has no such schema. */
  Optional<Entry> find(Query query) {
    try {
      return fetch(query).map(reply -> entry(query.id, reply, query.context));
    } catch (WeirException e) {
      throw located(e, nameOf(query.id));
    }
  }

  private Optional<JsonNode> fetch(Query query) {
    if (query.id instanceof SchemaId.Guid) {
      return http.get("/schemas/guids/" + query.id, NO_SUCH_SCHEMA);
    }
    String path = "/schemas/ids/" + query.id;
    Optional<JsonNode> ofSubject =
        query.subject.isEmpty()
            ? Optional.empty()
            : http.get(path + "?subject=" + escape(query.subject), NOT_IN_SUBJECT);
    // Producers may register a schema under another subject, such as the record's name.
    return ofSubject.or(() -> http.get(path, NO_SUCH_SCHEMA));
  }

  static String subjectOf(String topic) {
    return topic + "-value";
  }

  static String nameOf(SchemaId id) {
    return "schema " + id;
  }

  private WeirException located(WeirException failure, String resource) {
    return failure.with(ErrorField.SERVER, http.server()).with(ErrorField.RESOURCE, resource);
  }

  private Optional<JsonNode> version(String subject, String version) {
    return http.get(
        "/subjects/" + escape(subject) + "/versions/" + version, NO_SUCH_SUBJECT_OR_VERSION);
  }

  private static String escape(String subject) {
    return URLEncoder.encode(subject, UTF_8).replace("+", "%20");
  }

  private static String contextOf(String subject) {
    return subject.startsWith(":.") ? subject.substring(0, subject.indexOf(':', 1) + 1) : "";
  }

  private static String digestOf(Schema schema) {
    try {
      byte[] text = schema.toString().getBytes(UTF_8);
      return HexFormat.of().formatHex(MessageDigest.getInstance("SHA-256").digest(text));
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException("Every JVM has SHA-256", e);
    }
  }

  private static SchemaId idOf(JsonNode reply) {
    if (!reply.path("id").isInt()) {
      throw RegistryHttp.notARegistry();
    }
    return new SchemaId.Numeric(reply.path("id").intValue());
  }

  private Entry entry(SchemaId id, JsonNode reply, String assumedContext) {
    String context = contextOf(reply.path("subject").asText(assumedContext));
    return new Entry(id, new ReferenceParser().parse(reply, context), context);
  }

  private static WeirException unusable(String reason) {
    return Errors.SCHEMA_MISMATCH
        .because(reason)
        .with(ErrorField.REMEDY, "Check the topic, and the schema that its producers register.");
  }

  /** Parses one schema after those that it refers to, each of which is fetched once. */
  private final class ReferenceParser {
    private final Schema.Parser parser = Schemas.newParser();
    private final Set<Reference> seen = new HashSet<>();
    private long characters;

    private record Reference(String subject, int version) {}

    Schema parse(JsonNode reply, String context) {
      String type = reply.path("schemaType").asText("AVRO");
      if (!type.equals("AVRO")) {
        throw unusable("the schema's type is " + type + ", not AVRO");
      }
      String text = reply.path("schema").asText();
      characters += text.length();
      if (characters > RegistryHttp.MAX_REPLY_BYTES) {
        throw unusable("the schema and its references are over " + RegistryHttp.MAX_REPLY_SIZE);
      }
      for (JsonNode reference : reply.path("references")) {
        String subject = reference.path("subject").asText();
        // A subject that names no context is in that of the schema which refers to it.
        String qualified = contextOf(subject).isEmpty() ? context + subject : subject;
        include(new Reference(qualified, reference.path("version").asInt()));
      }
      try {
        return Schemas.parse(parser, text);
      } catch (RuntimeException e) {
        throw unusable("the schema is not valid Avro").with(ErrorField.DETAIL, e.getMessage());
      }
    }

    private void include(Reference reference) {
      if (!seen.add(reference)) {
        return;
      }
      if (seen.size() > MAX_REFERENCES) {
        throw unusable("the schema has more than " + MAX_REFERENCES + " references");
      }
      // Old messages need a version that has since been deleted, which the registry still has.
      Optional<JsonNode> reply = version(reference.subject, reference.version + "?deleted=true");
      if (reply.isEmpty()) {
        throw Errors.NOT_FOUND
            .because("the registry lacks version " + reference.version + " of a referenced subject")
            .with(ErrorField.RESOURCE, reference.subject);
      }
      parse(reply.get(), contextOf(reply.get().path("subject").asText(reference.subject)));
    }
  }
}
