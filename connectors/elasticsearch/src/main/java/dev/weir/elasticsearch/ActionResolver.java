package dev.weir.elasticsearch;

import static java.util.Objects.requireNonNull;

import dev.weir.api.error.ErrorField;
import dev.weir.api.error.Errors;
import dev.weir.api.sink.ChangeLayout;
import dev.weir.api.sink.ChangeLayout.ByTarget;
import dev.weir.api.sink.RowFunction;
import dev.weir.api.type.Row;
import dev.weir.elasticsearch.DocumentAction.Operation;
import dev.weir.toolkit.text.ValueText;
import org.jspecify.annotations.Nullable;

/** Finds each row's index and id, on one worker. A missing or invalid one is a record error. */
final class ActionResolver {
  static final String ID = "_id";

  private final boolean isMirror;
  private final Operation operationWithId;
  private final @Nullable RowFunction indexFrom;
  private final @Nullable RowFunction id;

  /** Most rows go to the same index as the row before, whose name is already checked. */
  private @Nullable String lastIndex;

  ActionResolver(ElasticsearchSettings settings, boolean isMirror) {
    this.isMirror = isMirror;
    this.operationWithId =
        settings.action() == ElasticsearchSettings.Action.INDEX
            ? Operation.INDEX
            : Operation.CREATE;
    this.indexFrom = settings.indexFrom() == null ? null : settings.indexFrom().forOneThread();
    this.id = settings.id() == null ? null : settings.id().forOneThread();
    this.lastIndex = settings.index();
  }

  DocumentAction of(Row row) {
    if (isMirror) {
      return ofChange(row);
    }
    if (id == null) {
      return new DocumentAction(Operation.CREATE, indexOf(row), null);
    }
    String text = checkedId(textOf(id.apply(row), "id"));
    if (row.containsKey(ID) && !text.equals(textOf(row.get(ID), "id"))) {
      throw Errors.VALUE_INVALID
          .because("the record has an _id of its own, which is not its id")
          .with(ErrorField.REMEDY, "Rename or drop the field.")
          .within(ID);
    }
    return new DocumentAction(operationWithId, indexOf(row), text);
  }

  private static DocumentAction ofChange(Row row) {
    String index = (String) requireNonNull(row.get(ByTarget.TARGET));
    Row key = (Row) requireNonNull(row.get(ByTarget.KEY));
    if (key.isEmpty()) {
      return new DocumentAction(Operation.CREATE, index, null);
    }
    Object singleValue = key.size() == 1 ? key.valueAt(0) : null;
    return new DocumentAction(
        row.containsKey(ChangeLayout.DELETED) ? Operation.DELETE : Operation.INDEX,
        index,
        checkedId(ValueText.of(singleValue == null ? key.values() : singleValue)));
  }

  private String indexOf(Row row) {
    if (indexFrom != null) {
      String name = textOf(indexFrom.apply(row), "index_from");
      if (!name.equals(lastIndex)) {
        lastIndex = checked(name, NameRules.isIndex(name), NameRules.INDEX_RULE);
      }
    }
    return requireNonNull(lastIndex);
  }

  private static String textOf(@Nullable Object value, String setting) {
    if (value == null) {
      throw Errors.FIELD_MISSING.because("the sink's " + setting + " is null");
    }
    return ValueText.of(value);
  }

  private static String checkedId(String text) {
    return checked(text, NameRules.isId(text), NameRules.ID_RULE);
  }

  private static String checked(String text, boolean isValid, String rule) {
    if (!isValid) {
      throw Errors.VALUE_INVALID.because(rule).with(ErrorField.VALUE, text);
    }
    return text;
  }
}
