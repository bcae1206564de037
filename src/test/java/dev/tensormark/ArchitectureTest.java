package dev.tensormark;

import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAPackage;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.fields;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaCall;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.JavaMethod;
import com.tngtech.archunit.core.domain.properties.HasOwner;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.Stream;
import org.apache.commons.lang3.ArrayUtils;
import org.apache.commons.lang3.StringUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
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
    private static final String[] LOWER_GROUP = packages("suite.. serve.. model.. workload.. bench..");

    /** The drawing in docs/architecture.md. Every package may import {@code common}. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            common..         |
            result..         |
            stats..          |
            agent..          |
            serve..          |
            model..          | serve..
            workload..       | model.. serve..
            gate             | result.. stats
            report..         | gate gate.bisect project result.. select stats
            plan..           | result
            measure..        | agent plan project result stats
            project..        | agent plan
            gate.explain     | gate measure result..
            select           | agent measure.. project result
            gate.ab          | gate gate.explain measure.. plan project result.. select stats
            gate.bisect      | project measure gate.ab result.. stats
            suite.run..      | project serve.machine measure.. plan result
            suite.capacity.. | serve.. model.. workload.. gate measure plan report.. result stats
            bench..          | suite.capacity measure serve.. model.. workload..
                    """)
    void aPackageImportsOnlyWhatIsBelowIt(String own, String allowed) {
        noClasses()
                .that()
                .resideInAnyPackage(packages(own))
                .should()
                .dependOnClassesThat(resideInAPackage("dev.tensormark..")
                        .and(JavaClass.Predicates.resideOutsideOfPackages(
                                packages(own + " common.. " + Objects.toString(allowed, "")))))
                .check(SOURCE);
    }

    @Test
    void workloadsAndReportsKnowNothingOfJmh() {
        noClasses()
                .that()
                .resideInAnyPackage(packages("serve.. model.. workload.. common.. report.. gate result.. stats.."))
                .should()
                .dependOnClassesThat()
                .resideInAPackage("org.openjdk.jmh..")
                .check(SOURCE);
    }

    @Test
    void measuringKnowsNoVerdict() {
        noClasses()
                .that()
                .resideInAnyPackage(packages("measure.. agent.."))
                .should()
                .dependOnClassesThat()
                .haveNameMatching(".*Verdict.*")
                .check(SOURCE);
    }

    @Test
    void theUpperGroupImportsNothingOfTheLower() {
        noClasses()
                .that()
                .resideOutsideOfPackages(LOWER_GROUP)
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage(LOWER_GROUP)
                .check(SOURCE);
    }

    /** An import is not the only way to know a workload, so this reads the text. */
    @Test
    void onlyTheViewsOfTheUpperGroupNameABenchmarkClass() throws IOException {
        String[] benchmarks = methods()
                .filter(method -> method.isAnnotatedWith(Benchmark.class))
                .map(method -> method.getOwner().getSimpleName())
                .toArray(String[]::new);
        for (JavaClass type : SOURCE.that(JavaClass.Predicates.resideOutsideOfPackages(
                        ArrayUtils.addAll(LOWER_GROUP, packages("report.view common.facts")))
                .and(JavaClass.Predicates.TOP_LEVEL_CLASSES))) {
            Path file = Path.of("src/main/java", type.getName().replace('.', '/') + ".java");
            assertThat(Files.readString(file)).as(type.getName()).doesNotContain(benchmarks);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"dev.tensormark.(**)", "dev.tensormark.(*).."})
    void packagesHaveNoCycles(String slice) {
        slices().matching(slice).should().beFreeOfCycles().check(SOURCE);
    }

    /** The exceptions act only inside a fork or a side's host, which are ours whole. */
    @Test
    void onlyTheCommandLinePrintsExitsOrSwapsStreams() {
        noClasses()
                .that()
                .resideOutsideOfPackages(packages("cli.. suite agent.."))
                .and()
                .haveNameNotMatching(".*\\.(FixtureFacts|ParentWatch|SizeSearch)")
                .should()
                .accessField(System.class, "out")
                .orShould()
                .accessField(System.class, "err")
                .orShould()
                .callMethod(System.class, "setOut", PrintStream.class)
                .orShould()
                .callMethod(System.class, "setErr", PrintStream.class)
                .orShould()
                .callMethod(System.class, "exit", int.class)
                .orShould()
                .callMethod(Runtime.class, "halt", int.class)
                .check(SOURCE);
    }

    /** A workload may have to: DJL reads its settings from properties, and native libraries leave files behind. */
    @Test
    void generalCodeSetsNoPropertyAndNoShutdownHook() {
        noClasses()
                .that()
                .resideOutsideOfPackages(packages("cli.. suite serve.*.. workload.*.."))
                .and()
                .haveNameNotMatching(".*\\.(ParentWatch|Tracer)")
                .should()
                .callMethod(System.class, "setProperty", String.class, String.class)
                .orShould()
                .callMethod(System.class, "getProperties")
                .orShould()
                .callMethod(Runtime.class, "addShutdownHook", Thread.class)
                .check(SOURCE);
    }

    @Test
    void onlyTheLauncherAndTheSuspenderMakeAProcess() {
        noClasses()
                .that()
                .haveNameNotMatching(".*\\.(Jvm|Suspender)")
                .should()
                .callConstructorWhere(JavaCall.Predicates.target(
                        HasOwner.Predicates.With.owner(JavaClass.Predicates.type(ProcessBuilder.class))))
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

    private static String[] packages(String names) {
        return Stream.of(StringUtils.split(names))
                .map("dev.tensormark."::concat)
                .toArray(String[]::new);
    }
}
