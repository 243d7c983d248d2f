package dev.weir.benchmarks.harness;

import dev.weir.benchmarks.harness.Results.Summary;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;

/**
 * Draws CPU time per row as an SVG of bars, with a scale for each workload. It has no background,
 * and its colours are midtones, so that it reads on light and dark pages alike.
 */
final class Plot {
  private static final String TEXT = "#737d89";
  private static final String WEIR = "#2f81f7";
  private static final String PEER = "#8b949e";
  private static final int WIDTH = 720;
  private static final int BARS_LEFT = 150;
  private static final int LONGEST_BAR = 510;
  private static final int LINE = 22;

  private final StringBuilder body = new StringBuilder();
  private int baseline = LINE - 4;

  private Plot() {}

  static String of(Results results) {
    Plot plot = new Plot();
    plot.text(0, "", "Nanoseconds of CPU per row: the median of the rounds. Shorter is better.");
    results.summaries().forEach(plot::drawWorkload);
    return """
        <svg xmlns='http://www.w3.org/2000/svg' width='%1$d' height='%2$d' viewBox='0 0 %1$d %2$d'
            font-family='system-ui, sans-serif' font-size='14' fill='%3$s'>
        <title>CPU time per row, by contender</title>
        %4$s</svg>
        """
        .formatted(WIDTH, plot.baseline + LINE / 2, TEXT, plot.body);
  }

  private void drawWorkload(Workload workload, List<Summary> summaries) {
    baseline += LINE * 3 / 2;
    text(0, " font-weight='bold'", workload.toString());
    List<Summary> ranked =
        summaries.stream().sorted(Comparator.comparingDouble(Summary::median)).toList();
    for (Summary summary : ranked) {
      baseline += LINE;
      drawBar(summary, Math.round(LONGEST_BAR * summary.median() / ranked.getLast().median()));
    }
  }

  private void drawBar(Summary summary, long length) {
    String colour = summary.variant().contender().isWeir() ? WEIR : PEER;
    text(BARS_LEFT - 8, " text-anchor='end'", summary.variant().toString());
    body.append(
        "<rect x='%d' y='%d' width='%d' height='15' rx='2' fill='%s'/>\n"
            .formatted(BARS_LEFT, baseline - 12, length, colour));
    text(BARS_LEFT + length + 6, "", String.format(Locale.ROOT, "%,.0f", summary.median()));
  }

  private void text(long x, String attributes, String text) {
    body.append("<text x='%d' y='%d'%s>%s</text>\n".formatted(x, baseline, attributes, text));
  }
}
