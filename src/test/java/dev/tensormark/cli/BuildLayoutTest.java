package dev.tensormark.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tensormark.testing.Repository;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** Real builds with Maven and Gradle. */
@DisabledOnOs(OS.WINDOWS)
@Tag("slow")
class BuildLayoutTest {
    @TempDir
    Path folder;

    private Repository project;

    @BeforeEach
    void start() throws Exception {
        project = new Repository(folder);
    }

    private static final String JMH =
            needs("org.openjdk.jmh", "jmh-core", "1.37") + needs("org.openjdk.jmh", "jmh-generator-annprocess", "1.37");
    private static final String GROUP = "dev.tensormark.sample";

    @Test
    void aModuleOutsideTheReactorGetsThisRepositorysLibraryWhateverVersionItNames() throws Exception {
        // These are a real library's coordinates, so Maven finds the release that the benchmarks ask for.
        pom(".", "<groupId>org.jspecify</groupId><artifactId>jspecify</artifactId>", "", "");
        pom("perf", named("perf"), JMH + needs("org.jspecify", "jspecify", "1.0.0"), "");
        project.library(1)
                .benchmark(
                        "perf/src/main/java",
                        "Naps",
                        "@Benchmark public void run() throws Exception { Class.forName(\"nap.Clock\").getMethod(\"nap\", long.class).invoke(null, 20); }");

        project.commit().library(4).commit().abIn("perf").gives(1, "regressed").by(4);
    }

    @Test
    void aModuleBehindAProfileIsBuiltOnceAndADamagedBuildAgain() throws Exception {
        pom(
                ".",
                named("top")
                        + "<packaging>pom</packaging><modules><module>core</module></modules><profiles><profile><id>speed</id><modules><module>perf</module></modules></profile></profiles>",
                "",
                "");
        pom("core", named("core"), "", "");
        pom("perf", named("perf"), JMH + needs(GROUP, "core", "${project.version}"), "");
        project.library("core/src/main/java", 1)
                .benchmark("perf/src/main/java", "Naps", Repository.NAPS)
                .commit();
        project.library("core/src/main/java", 4).commit();

        assertThat(project.abIn(".").gives(1, "regressed").by(4).exit().err()).contains("-Pspeed -pl perf -am");
        assertThat(project.abIn(".").gives(1, "regressed").exit().err()).doesNotContain("Building");
        project.sh("echo damage > \"$(ls ../cache/builds/*/files/core/target/*.jar | head -1)\"");
        assertThat(project.abIn(".", "--dry-run").exit().err())
                .containsOnlyOnce("Building")
                .containsOnlyOnce("Using the earlier build");
    }

    @Test
    void multiReleaseClassesAndSourcesThatAProfilesPluginAddsCount() throws Exception {
        pom(".", named("app") + """
                <profiles><profile><id>speed</id><build><plugins><plugin>
                  <groupId>org.codehaus.mojo</groupId><artifactId>build-helper-maven-plugin</artifactId><version>3.6.1</version>
                  <executions><execution><goals><goal>add-test-source</goal></goals>
                    <configuration><sources><source>src/timing/java</source></sources></configuration></execution></executions>
                </plugin></plugins></build></profile></profiles>""", JMH.replace("</version>", "</version><scope>test</scope>"), """
                <plugin><artifactId>maven-compiler-plugin</artifactId><executions><execution><id>newer</id><goals><goal>compile</goal></goals>
                  <configuration><release>17</release><multiReleaseOutput>true</multiReleaseOutput>
                    <compileSourceRoots><root>${basedir}/src/newer</root></compileSourceRoots></configuration></execution></executions></plugin>
                <plugin><artifactId>maven-jar-plugin</artifactId><configuration>
                  <archive><manifestEntries><Multi-Release>${newer}</Multi-Release></manifestEntries></archive></configuration></plugin>""");
        project.library(1)
                .library("src/newer", 1)
                .benchmark("src/timing/java", "Naps", Repository.NAPS)
                .commit();

        project.library("src/newer", 4)
                .commit()
                .abIn(".", "--only-changed", "--build-args=-Dnewer=true")
                .gives(1, "regressed")
                .by(4);
    }

    @Test
    void allModulesAreJudgedInOneRunAndOneThatIsRemovedIsMissed() throws Exception {
        modules("first", "second");
        for (String module : List.of("first", "second")) {
            pom(module, named(module), JMH, "");
            project.library(module + "/src/main/java", 1).benchmark(module + "/src/main/java", "Naps", Repository.NAPS);
        }
        // Both classes change, so a case of one module must not stand for the other's.
        project.commit()
                .library("second/src/main/java", 4)
                .write(
                        "first/src/main/java/nap/Clock.java",
                        "package nap; public class Clock { public static void nap(long ms) throws Exception { for (int i = 0; i < 1; i++) Thread.sleep(ms, 1); } }");

        Repository.Judged both = project.commit().abIn(".", "--only-changed", "--total-time", "5m");

        assertThat(both.exit().status()).as(both.exit().err()).isEqualTo(1);
        assertThat(both.cases())
                .extracting(one -> one.at("/params/in-module").asText() + " "
                        + one.get("verdict").asText())
                .containsExactlyInAnyOrder("first unchanged", "second regressed");
        assertThat(both.exit().err()).containsOnlyOnce("Building the working tree");
        project.abIn(".", "--module", "first").gives(0, "unchanged");

        modules("first");
        project.sh("mv second ..");
        project.commit().abIn(".").gives(1, "unchanged", "missing");
        project.sh("mv ../second .");
        project.commit().abIn(".").gives(0, "unchanged", "added").saying("no benchmarks in the base");
    }

    /** JMH joins the lists of benchmarks of all the jars and folders on a class path. */
    @Test
    void aBenchmarkThatIsAddedToALaterListOnTheClassPathRunsOnBothSides() throws Exception {
        modules("first", "second");
        pom("first", named("first"), JMH, "");
        pom("second", named("second"), JMH + needs(GROUP, "first", "${project.version}"), "");
        project.library("first/src/main/java", 1)
                .benchmark("first/src/main/java", "Naps", Repository.NAPS)
                .benchmark("second/src/main/java", "Other", Repository.NAPS)
                .commit();

        project.library("first/src/main/java", 4)
                .benchmark("first/src/main/java", "Added", Repository.NAPS)
                .commit()
                .abIn(".", "--module", "second")
                .gives(1, "regressed", "regressed", "regressed")
                .by(4)
                .saying("The new benchmark ran on both sides' code.");
    }

    @Test
    void theRepositorysOwnProcessorComesFromEachSideWhereverItIsListed() throws Exception {
        modules("perf", "generator");
        pom(
                "generator",
                named("generator"),
                "",
                "<plugin><artifactId>maven-compiler-plugin</artifactId><configuration><proc>none</proc></configuration></plugin>");
        pom(
                "perf",
                named("perf"),
                JMH,
                "<plugin><artifactId>maven-compiler-plugin</artifactId><configuration><annotationProcessorPaths>"
                        + needs(GROUP, "generator", "${project.version}")
                        + needs("org.openjdk.jmh", "jmh-generator-annprocess", "1.37")
                        + "</annotationProcessorPaths></configuration></plugin>");
        String generator = """
                import javax.annotation.processing.*;
                @SupportedAnnotationTypes("*") public class Generator extends AbstractProcessor {
                  boolean done;
                  public boolean process(java.util.Set<? extends javax.lang.model.element.TypeElement> found, RoundEnvironment round) {
                    if (done) return false;
                    done = true;
                    try (var out = processingEnv.getFiler().createSourceFile("nap.Clock").openWriter()) {
                      out.write("package nap; class Clock { static void nap(long ms) throws Exception { Thread.sleep(%d * ms); } }");
                    } catch (Exception e) { throw new IllegalStateException(e); }
                    return false;
                  }
                }""";
        project.write(
                        "generator/src/main/resources/META-INF/services/javax.annotation.processing.Processor",
                        "Generator")
                .write("generator/src/main/java/Generator.java", generator.formatted(1))
                .benchmark("perf/src/main/java", "Naps", Repository.NAPS)
                .commit();

        project.write("generator/src/main/java/Generator.java", generator.formatted(4))
                .commit()
                .abIn(".")
                .gives(1, "regressed")
                .by(4);
    }

    @Test
    void aBuildThatReadsGitAndHasAModuleDescriptorWorks() throws Exception {
        pom(".", named("app"), JMH, """
                <plugin><groupId>pl.project13.maven</groupId><artifactId>git-commit-id-plugin</artifactId><version>4.9.10</version>
                  <executions><execution><goals><goal>revision</goal></goals></execution></executions></plugin>
                <plugin><artifactId>maven-compiler-plugin</artifactId><configuration><proc>none</proc></configuration></plugin>""");
        project.write("src/main/java/module-info.java", "module nap { requires jmh.core; }")
                .library(1)
                .benchmark(Repository.NAPS)
                .commit();

        project.library(4)
                .commit()
                .abIn(".", "--only-changed")
                .gives(1, "regressed")
                .by(4);
    }

    @Test
    void aFailedBuildSaysWhoseFaultItIs() throws Exception {
        pom(".", named("app"), JMH, "");
        project.library(1).benchmark(Repository.NAPS).commit().commit();
        assertThat(project.abIn(".", "--build-args=-Dmaven.compiler.release=99")
                        .exit()
                        .err())
                .contains("release version 99 not supported", "own command fails too", "needs JDK 99 or later")
                .doesNotContain("Re-run Maven");

        project.write("mvnw", "#!/bin/sh\ncase \"$*\" in *build-classpath*) exit 1; esac")
                .sh("chmod +x mvnw");
        assertThat(project.commit().commit().abIn(".").exit().err()).contains("own command works", "--build");
    }

    /** Groovy stands for Kotlin: Gradle has its compiler, and javac's processors see neither's sources. */
    @Test
    void gradleGatesEveryProjectWithItsOwnSettingsWhateverItsLanguage() throws Exception {
        project.write("other/build.gradle", """
                apply plugin: 'groovy'
                def jmh = files('%s'.split(':'))
                sourceSets { timing }
                dependencies { timingImplementation localGroovy(); timingImplementation rootProject; timingImplementation jmh }
                """.formatted(Repository.JMH));
        project.write("other/src/timing/groovy/nap/Foreign.groovy", """
                package nap
                import org.openjdk.jmh.annotations.*
                @groovy.transform.CompileStatic @BenchmarkMode(Mode.SingleShotTime) @Warmup(iterations = 1) @Measurement(iterations = 3)
                class Foreign { @Benchmark public void run() { Clock.nap(20) } }""");
        project.benchmark("perf/src/main/java", "Naps", """
                @Param("0") int ms;
                @Benchmark public void run() throws Exception { Thread.sleep(ms); }
                @Benchmark public void unwanted() { throw new IllegalStateException(); }""");
        // The tasks and the block of kotlinx-benchmark, whose plugin is not on Maven Central.
        gradle("""
                tasks.register('mainBenchmarkCompile', JavaCompile) { classpath = files(); destinationDirectory = file('build/none') }
                tasks.register('mainBenchmark', JavaExec) { classpath = sourceSets.main.runtimeClasspath }
                def main = new Expando(iterations: 3, iterationTimeUnit: 'MILLISECONDS', outputTimeUnit: 'us', excludes: ['unwanted'], params: [ms: [20]])
                class Block { def targets, configurations }
                extensions.add('benchmark', new Block(targets: [[name: 'main']], configurations: new Expando(getByName: { main })))
                """);

        project.benchmark("attic/src/main/java", "Old", Repository.NAPS)
                .library(4)
                .commit();

        Repository.Judged judged =
                project.abIn(".").gives(1, "regressed", "unchanged").by(4);

        assertThat(judged.cases().get(1).toString()).contains("\"ms\":\"20\"", "us/op");
        assertThat(judged.exit().out()).contains("does not list the benchmarks in attic/src/main/java/nap/Old.java");
    }

    @Test
    void gradleNeedsNoPlugin() throws Exception {
        gradle("");

        project.library(4).commit().abIn("perf").gives(1, "regressed").by(4);
    }

    /** The plugin itself is not on Maven Central, so the build declares a task and a block with its names. */
    @Test
    void gradlesJmhBlockApplies() throws Exception {
        project.benchmark("perf/src/main/java", "Naps", """
                @Param("0") int ms;
                @Benchmark public void run() throws Exception { Clock.nap(ms * Long.getLong("unit")); }
                @Benchmark public void unwanted() { throw new IllegalStateException(); }""");
        gradle("""
                tasks.register('jmhJar', Jar) { from sourceSets.main.output; archiveClassifier = 'jmh' }
                class Block { def includes = ['nothing'], threads, benchmarkMode, excludes, benchmarkParameters, jvmArgsAppend }
                extensions.add('jmh', new Block(threads: provider { 3 }, benchmarkMode: ['avgt'], excludes: ['unwanted'],
                    benchmarkParameters: [ms: ['2']], jvmArgsAppend: ['-Dunit=5']))
                """);

        JsonNode cases = project.library(4)
                .commit()
                .abIn(".", "Naps", "--max-time", "1s", "--warmup", "0s")
                .by(4)
                .cases();

        assertThat(project.abIn(".").exit().err()).contains("the build's includes");
        assertThat(cases).hasSize(1);
        assertThat(cases.get(0).toString()).contains("\"mode\":\"avgt\"", "\"threads\":3", "\"ms\":\"2\"");
    }

    private void gradle(String more) throws Exception {
        Repository.need("gradle");
        project.write("settings.gradle", "include 'perf'\nif (file('other').exists()) include 'other'")
                .write("build.gradle", "apply plugin: 'java'")
                .library(1);
        project.write("perf/build.gradle", """
                apply plugin: 'java'
                def jmh = files('%s'.split(':'))
                dependencies { implementation rootProject; implementation jmh; annotationProcessor jmh }
                """.formatted(Repository.JMH) + more);
        if (more.isEmpty()) {
            project.benchmark("perf/src/main/java", "Naps", Repository.NAPS);
        }
        project.commit();
    }

    private void pom(String place, String head, String dependencies, String plugins) throws IOException {
        Repository.need("mvn");
        project.with("MAVEN_OPTS", "-XX:TieredStopAtLevel=1")
                .write(place + "/pom.xml", """
                <project><modelVersion>4.0.0</modelVersion><version>9-SNAPSHOT</version>%s
                  <properties><maven.compiler.release>11</maven.compiler.release></properties>
                  <dependencies>%s</dependencies>
                  <build><plugins>%s</plugins><pluginManagement><plugins>
                    <plugin><artifactId>maven-compiler-plugin</artifactId><version>3.14.1</version></plugin>
                    <plugin><artifactId>maven-jar-plugin</artifactId><version>3.5.0</version></plugin>
                  </plugins></pluginManagement></build>
                </project>""".formatted(head, dependencies, plugins));
    }

    private void modules(String... names) throws IOException {
        pom(
                ".",
                named("top") + "<packaging>pom</packaging><modules><module>" + String.join("</module><module>", names)
                        + "</module></modules>",
                "",
                "");
    }

    private static String named(String artifact) {
        return "<groupId>" + GROUP + "</groupId><artifactId>" + artifact + "</artifactId>";
    }

    private static String needs(String group, String artifact, String version) {
        return "<dependency><groupId>%s</groupId><artifactId>%s</artifactId><version>%s</version></dependency>"
                .formatted(group, artifact, version);
    }
}
