package dev.lockstep.harness;

import static com.tngtech.archunit.core.domain.JavaClass.Predicates.belongToAnyOf;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.Architectures.layeredArchitecture;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
    private static final String INTERNAL = "dev.lockstep.harness.internal.";
    private static final JavaClasses HARNESS = new ClassFileImporter()
            .importUrl(Exploration.class.getProtectionDomain().getCodeSource().getLocation());

    @Test
    void internalPackagesFormNoCycle() {
        slices().matching(INTERNAL + "(**)").should().beFreeOfCycles().check(HARNESS);
    }

    @Test
    void internalPackagesUseNoEntryPoint() {
        noClasses()
                .that()
                .resideInAPackage(INTERNAL + ".")
                .should()
                .dependOnClassesThat(belongToAnyOf(
                        Exploration.class,
                        ExplorationResult.class,
                        Stage.class,
                        Actor.class,
                        Role.class,
                        Shell.class,
                        Lockstep.class))
                .check(HARNESS);
    }

    @Test
    void dataFlowsOneWay() {
        var layers = layeredArchitecture().consideringOnlyDependenciesInLayers();
        for (String layer :
                List.of("cli", "results", "explore", "search", "run", "footprint", "power", "trace", "driver")) {
            layers.layer(layer).definedBy(INTERNAL + layer + "..");
        }
        layers.layer("drivers")
                .definedBy(Stream.of("ptrace", "jvm", "worker", "stepper", "nio", "agent")
                        .map(name -> INTERNAL + name + "..")
                        .toArray(String[]::new))
                .whereLayer("cli")
                .mayNotBeAccessedByAnyLayer()
                .whereLayer("results")
                .mayOnlyBeAccessedByLayers("cli")
                .whereLayer("explore")
                .mayOnlyBeAccessedByLayers("cli", "results")
                .whereLayer("search")
                .mayOnlyBeAccessedByLayers("explore")
                .whereLayer("run")
                .mayOnlyBeAccessedByLayers("cli", "explore", "search")
                .whereLayer("footprint")
                .mayOnlyBeAccessedByLayers("explore", "search", "run")
                .whereLayer("power")
                .mayOnlyAccessLayers("trace")
                .whereLayer("drivers")
                .mayOnlyBeAccessedByLayers("cli")
                .whereLayer("drivers")
                .mayOnlyAccessLayers("driver")
                .whereLayer("driver")
                .mayNotAccessAnyLayer()
                .check(HARNESS);
    }
}
