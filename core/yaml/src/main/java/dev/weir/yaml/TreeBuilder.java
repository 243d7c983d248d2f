package dev.weir.yaml;

import dev.weir.api.error.WeirException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.snakeyaml.engine.v2.api.LoadSettings;
import org.snakeyaml.engine.v2.api.lowlevel.Parse;
import org.snakeyaml.engine.v2.common.Anchor;
import org.snakeyaml.engine.v2.events.AliasEvent;
import org.snakeyaml.engine.v2.events.CollectionEndEvent;
import org.snakeyaml.engine.v2.events.CollectionStartEvent;
import org.snakeyaml.engine.v2.events.DocumentStartEvent;
import org.snakeyaml.engine.v2.events.Event;
import org.snakeyaml.engine.v2.events.MappingStartEvent;
import org.snakeyaml.engine.v2.events.NodeEvent;
import org.snakeyaml.engine.v2.events.ScalarEvent;
import org.snakeyaml.engine.v2.exceptions.Mark;
import org.snakeyaml.engine.v2.exceptions.MarkedYamlEngineException;
import org.snakeyaml.engine.v2.exceptions.YamlEngineException;

/**
 * Builds nodes from the parser's events, and checks the size and depth limits as it goes. An alias
 * repeats the events of its anchor. The parser's own messages quote the file, and are never shown.
 */
final class TreeBuilder {
  private static final int MAX_DEPTH = 64;
  private static final int MAX_EVENTS = 100_000;
  private static final int MAX_CHARACTERS = 8 << 20;

  /** A no-break space where YAML needs a plain one: in an indent, or after a dash or colon. */
  private static final Pattern NO_BREAK_SPACE = Pattern.compile("(?:^ *-?|:)\u00A0");

  private static final String QUOTE = "Put the whole value in quotes.";

  private final String text;
  private final Placeholders placeholders;
  private final Problems problems;
  private final Iterator<Event> parsed;
  private final List<Event> consumed = new ArrayList<>();
  private final Deque<Event> aliasEvents = new ArrayDeque<>();
  private final Map<Anchor, List<Event>> anchors = new HashMap<>();
  private boolean inAlias;
  private long characters;

  TreeBuilder(String text, Placeholders placeholders, Problems problems) {
    this.text = text;
    this.placeholders = placeholders;
    this.problems = problems;
    // With a smaller buffer, the library can cut a surrogate pair in two.
    LoadSettings settings = LoadSettings.builder().setBufferSize(text.length() + 1).build();
    this.parsed = new Parse(settings).parseString(text).iterator();
  }

  /** The one document, or null if a problem makes the file unreadable. */
  @Nullable Node document(Location whole) {
    try {
      return onlyDocument(whole);
    } catch (ParseFailure e) {
      problems.add(e.location, e.failure);
    } catch (MarkedYamlEngineException e) {
      Location location = at(whole, e.getProblemMark());
      problems.add(location, syntaxError(location, at(location, e.getContextMark())));
    } catch (YamlEngineException | IllegalArgumentException e) {
      problems.add(
          whole,
          YamlFile.unreadable(
              "the file has a character or directive that YAML does not allow",
              "Save it as UTF-8, without control characters."));
    }
    return null;
  }

  private Node onlyDocument(Location whole) {
    next(whole);
    if (!(next(whole) instanceof DocumentStartEvent)) {
      return Node.Scalar.nothing(whole);
    }
    Node root = node(next(whole), whole, 0);
    next(whole);
    if (next(whole) instanceof DocumentStartEvent second) {
      throw new ParseFailure(
          at(whole, second.getStartMark()),
          "the file has a second document",
          "Keep one pipeline in a file, and remove this --- line.");
    }
    return root;
  }

  private Node node(Event first, Location location, int depth) {
    if (depth > MAX_DEPTH) {
      throw new ParseFailure(location, "values are nested more than 64 deep", "Flatten them.");
    }
    // Each node stores its whole path, so a long key counts again for every node under it.
    characters += location.setting().length();
    int start = consumed.size() - 1;
    Optional<Anchor> anchor = inAlias ? Optional.empty() : ((NodeEvent) first).getAnchor();
    Node node =
        switch (first) {
          case ScalarEvent scalar -> scalar(scalar, location);
          case MappingStartEvent mapping -> mapping(mapping.isFlow(), location, depth);
          default -> sequence(location, depth);
        };
    anchor.ifPresent(
        name -> anchors.put(name, List.copyOf(consumed.subList(start, consumed.size()))));
    return node;
  }

  private Node scalar(ScalarEvent event, Location location) {
    Node.Scalar scalar = placeholders.fill(location, event.getValue(), event.isPlain());
    characters += scalar.text().length();
    return scalar;
  }

  private Node sequence(Location location, int depth) {
    List<Node> items = new ArrayList<>();
    for (Event item = next(location); !isEnd(item); item = next(location)) {
      items.add(node(item, at(location.item(items.size()), item.getStartMark()), depth + 1));
    }
    return new Node.Sequence(location, List.copyOf(items));
  }

  private Node mapping(boolean inBraces, Location location, int depth) {
    Map<String, Node> entries = new LinkedHashMap<>();
    Node previous = null;
    for (Event event = next(location); !isEnd(event); event = next(location)) {
      if (!(event instanceof ScalarEvent key)) {
        throw new ParseFailure(at(location, event.getStartMark()), "a key must be text", QUOTE);
      }
      characters += key.getValue().length();
      Location keyLocation = at(location.key(key.getValue()), key.getStartMark());
      Node value = node(next(keyLocation), keyLocation, depth + 1);
      if (inBraces && value.isNull() && previous != null && leavesParenthesisOpen(previous)) {
        throw new ParseFailure(previous.location(), "inside { }, a comma ends the value", QUOTE);
      }
      Node earlier = entries.putIfAbsent(key.getValue(), value);
      if (earlier != null) {
        String reason = "the key is already given in line " + earlier.location().line();
        problems.add(keyLocation, YamlFile.unreadable(reason, "Remove one of the two."));
      }
      previous = value;
    }
    return new Node.Mapping(location, Collections.unmodifiableMap(entries));
  }

  private Event next(Location enclosing) {
    inAlias = !aliasEvents.isEmpty();
    Event event = inAlias ? aliasEvents.removeFirst() : parsed.next();
    Location location = at(enclosing, event.getStartMark());
    if (event instanceof AliasEvent alias) {
      List<Event> anchored = anchors.get(alias.getAlias());
      if (anchored == null) {
        throw new ParseFailure(
            location, "a value that starts with * names no finished anchor", QUOTE);
      }
      aliasEvents.addAll(anchored);
      return next(enclosing);
    }
    if (hasTag(event)) {
      throw new ParseFailure(location, "YAML reads a value that starts with ! as a tag", QUOTE);
    }
    consumed.add(event);
    if (consumed.size() > MAX_EVENTS || characters > MAX_CHARACTERS) {
      throw new ParseFailure(
          location,
          "with aliases and variables filled in, the file has over 100,000 parts or 8 MiB",
          "Make it smaller.");
    }
    return event;
  }

  private WeirException syntaxError(Location problem, Location context) {
    String reason = "this is not valid YAML at column " + problem.column();
    if (context.line() < problem.line()) {
      reason += ", in what starts in line " + context.line();
    }
    String line = text.lines().skip(Math.max(0, problem.line() - 1)).findFirst().orElse("");
    String before = line.substring(0, Math.clamp(problem.column(), 0, line.length()));
    String remedy;
    if (before.contains("\t")) {
      remedy = "Use spaces in place of tabs.";
    } else if (line.startsWith("```")) {
      remedy = "Remove the lines of backticks, which are Markdown's.";
    } else if (text.lines().limit(problem.line()).anyMatch(NO_BREAK_SPACE.asPredicate())) {
      remedy = "Up to here the file has a no-break space, as web pages do. Use plain spaces.";
    } else if (before.endsWith("${")) {
      remedy = "Inside { } or [ ], put ${...} in quotes.";
    } else if (before.matches(".* [*&@%`]\\S?")) {
      remedy = "YAML gives this value's first character a meaning. " + QUOTE;
    } else {
      remedy =
          "Check the indentation, quotes and brackets. Quote a value with a colon and a space.";
    }
    return YamlFile.unreadable(reason, remedy);
  }

  private static boolean leavesParenthesisOpen(Node node) {
    return node instanceof Node.Scalar scalar
        && scalar.plain()
        && scalar.text().chars().map(c -> c == '(' ? 1 : c == ')' ? -1 : 0).sum() > 0;
  }

  private static boolean hasTag(Event event) {
    return (event instanceof ScalarEvent scalar && scalar.getTag().isPresent())
        || (event instanceof CollectionStartEvent start && start.getTag().isPresent());
  }

  private static boolean isEnd(Event event) {
    return event instanceof CollectionEndEvent;
  }

  private static Location at(Location location, Optional<Mark> mark) {
    return mark.map(at -> location.movedTo(at.getLine() + 1, at.getColumn() + 1)).orElse(location);
  }

  /** A problem after which the rest of the file cannot be read. */
  private static final class ParseFailure extends RuntimeException {
    final Location location;
    final WeirException failure;

    ParseFailure(Location location, String reason, String remedy) {
      this.location = location;
      this.failure = YamlFile.unreadable(reason, remedy);
    }
  }
}
