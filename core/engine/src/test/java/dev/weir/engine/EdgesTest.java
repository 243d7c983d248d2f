package dev.weir.engine;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import dev.weir.api.source.Source;
import dev.weir.engine.plan.Mode;
import org.junit.jupiter.api.Test;

/**
 * The modes plug in at the engine's edges, and the flow from fetch to commit knows none of them.
 */
final class EdgesTest {
  private static final String[] FLOW = {
    "..engine.worker..",
    "..engine.chain..",
    "..engine.output..",
    "..engine.delivery..",
    "..engine.checkpoint.."
  };
  private static final String[] MODES = {
    "..engine.request..", "..engine.change..", "..engine.replay.."
  };

  private static final JavaClasses ENGINE =
      new ClassFileImporter()
          .withImportOption(new ImportOption.DoNotIncludeTests())
          .importPackages("dev.weir.engine");

  @Test
  void onlyTheWiringNamesAMode() {
    noClasses()
        .that()
        .resideOutsideOfPackages(MODES)
        .and()
        .doNotBelongToAnyOf(Wiring.class)
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage(MODES)
        .check(ENGINE);
  }

  @Test
  void flowUsesNoTypeOfARequestAChangeOrAReplay() {
    noClasses()
        .that()
        .resideInAnyPackage(FLOW)
        .should()
        .dependOnClassesThat()
        .haveNameMatching("dev\\.weir\\..*\\.(Caller|Repl(ies|ySink|ayed|aySource)|Change\\w*)")
        .check(ENGINE);
  }

  @Test
  void flowDoesNotAskWhichModeItRunsIn() {
    noClasses()
        .that()
        .resideInAnyPackage(FLOW)
        .should()
        .callMethod(Source.class, "isChangeStream")
        .orShould()
        .callMethod(Source.class, "replies")
        .orShould()
        .accessField(Mode.class, "REPLAY")
        .orShould()
        .accessField(Mode.class, "DRY_REPLAY")
        .check(ENGINE);
  }
}
