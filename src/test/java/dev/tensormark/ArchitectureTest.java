package dev.tensormark;

import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAPackage;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideOutsideOfPackage;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.fields;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.JavaMethod;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Level;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.infra.Blackhole;

class ArchitectureTest {
    private static final JavaClasses SOURCE = new ClassFileImporter()
            .withImportOption(ImportOption.Predefined.DO_NOT_INCLUDE_TESTS)
            .withImportOption(location -> !location.contains("jmh_generated"))
            .importPackages("dev.tensormark");

    @Test
    void workloadsKnowNothingOfJmhOrResults() {
        noClasses()
                .that()
                .resideInAnyPackage("..tensormark.workload..", "..tensormark.device..")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage(
                        "org.openjdk.jmh..", "..tensormark.run..", "..tensormark.result..", "..tensormark.report..")
                .check(SOURCE);
    }

    @ParameterizedTest
    @ValueSource(strings = {"dev.tensormark.result..", "dev.tensormark.stats..", "dev.tensormark.agent.."})
    void importsNothingElseOfTheProject(String own) {
        noClasses()
                .that()
                .resideInAPackage(own)
                .should()
                .dependOnClassesThat(resideInAPackage("dev.tensormark..").and(resideOutsideOfPackage(own)))
                .check(SOURCE);
    }

    @Test
    void runningAndReportingKnowNoParticularWorkload() {
        noClasses()
                .that()
                .resideInAnyPackage("..tensormark.run..", "..tensormark.report..")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage("..tensormark.workload.*..", "..tensormark.bench..")
                .check(SOURCE);
    }

    @Test
    void reportsAndVerdictsAreMadeWithoutRunning() {
        noClasses()
                .that()
                .resideInAnyPackage("..tensormark.report..", "..tensormark.gate..")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage("..tensormark.run..", "org.openjdk.jmh..")
                .check(SOURCE);
    }

    @Test
    void packagesHaveNoCycles() {
        slices().matching("dev.tensormark.(**)").should().beFreeOfCycles().check(SOURCE);
    }

    /** The exceptions act inside a fork, or send a fork's output to the log. */
    @Test
    void onlyTheCommandLinePrintsOrExits() {
        noClasses()
                .that()
                .resideOutsideOfPackage("..tensormark.cli..")
                .and()
                .haveNameNotMatching(".*\\.(FixtureFacts|ParentWatch|ForkLauncher|SideHost|TurnTaker)")
                .should()
                .accessField(System.class, "out")
                .orShould()
                .accessField(System.class, "err")
                .orShould()
                .callMethod(System.class, "exit", int.class)
                .orShould()
                .callMethod(Runtime.class, "halt", int.class)
                .check(SOURCE);
    }

    @Test
    void randomnessIsSeeded() {
        noClasses()
                .should()
                .callConstructor(Random.class)
                .orShould()
                .callConstructor(SplittableRandom.class)
                .orShould()
                .callMethod(Math.class, "random")
                .orShould()
                .callMethod(Collections.class, "shuffle", List.class)
                .orShould()
                .dependOnClassesThat()
                .areAssignableTo(ThreadLocalRandom.class)
                .check(SOURCE);
    }

    @Test
    void statesHoldNoConstantInputs() {
        fields().that()
                .areDeclaredInClassesThat()
                .areAnnotatedWith(State.class)
                .and()
                .areNotStatic()
                .should()
                .notBeFinal()
                .check(SOURCE);
    }

    @Test
    void benchmarksReturnOrConsumeTheirResult() {
        assertThat(methods().filter(method -> method.isAnnotatedWith(Benchmark.class)))
                .isNotEmpty()
                .allMatch(method -> !method.getRawReturnType().isEquivalentTo(void.class)
                        || method.getMethodCallsFromSelf().stream()
                                .anyMatch(call -> call.getTargetOwner().isEquivalentTo(Blackhole.class)));
    }

    @Test
    void benchmarksFork() {
        assertThat(methods().filter(method -> method.isAnnotatedWith(Benchmark.class)))
                .isNotEmpty()
                .allMatch(method -> method.tryGetAnnotationOfType(Fork.class)
                        .or(() -> method.getOwner().tryGetAnnotationOfType(Fork.class))
                        .filter(fork -> fork.value() > 0)
                        .isPresent());
    }

    @Test
    void workPerInvocationStatesItsReason() {
        assertThat(methods()
                        .filter(method -> Stream.concat(
                                        method.tryGetAnnotationOfType(Setup.class).map(Setup::value).stream(),
                                        method.tryGetAnnotationOfType(TearDown.class).map(TearDown::value).stream())
                                .anyMatch(level -> level == Level.Invocation)))
                .isNotEmpty()
                .allMatch(method -> method.isAnnotatedWith("dev.tensormark.bench.PerInvocation"));
    }

    private static Stream<JavaMethod> methods() {
        return SOURCE.stream().map(JavaClass::getMethods).flatMap(Set::stream);
    }
}
