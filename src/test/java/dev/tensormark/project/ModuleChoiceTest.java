package dev.tensormark.project;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tensormark.plan.Selection;
import dev.tensormark.testing.Repository;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.apache.commons.io.FilenameUtils;
import org.apache.commons.lang3.StringUtils;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ModuleChoiceTest {
    private static final String JMH = "import org.openjdk.jmh.annotations.*;\n";

    @TempDir
    Path folder;

    private Repository project;

    @BeforeEach
    void writeModules() throws Exception {
        project = new Repository(folder);
        source("json", "java/a/Json.java", "package a;\n" + JMH + "class Json { @Benchmark public void parse() {} }");
        source(
                "shared",
                "java/s/Base.java",
                "package s;\n" + JMH + "public abstract class Base { @Benchmark public void parse() {} }");
        source("xml", "java/b/Xml.java", "package b;\nimport s.Base;\npublic class Xml extends Base {}");
        source("unrelated", "java/c/Other.java", "package c;\nclass Other extends Base {}");
        source("groovy", "groovy/d/Loop.groovy", "package d\n" + JMH + "class Loop { @Benchmark void spin() {} }");
        source(
                "kotlin",
                "kotlin/e/All.kt",
                "package e\nimport kotlinx.benchmark.*\nclass Maps { @Benchmark fun put() {} }");
        source("archetype", "resources/f/My.java", JMH + "class My { @Benchmark public void run() {} }");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            ''            | ''         | groovy json kotlin xml
            parse         | ''         | json xml
            Maps.put spin | ''         | groovy kotlin
            Json absent   | ''         | groovy json kotlin xml
            ''            | :xml json/ | xml json
            """)
    void everyModuleThatCanHaveAWantedCaseIsChosen(String patterns, String named, String chosen) throws IOException {
        List<BenchmarkModule> all = BenchmarkModule.allIn(project.top);
        Selection cases = new Selection(List.of(StringUtils.split(patterns)), List.of(), null);
        Recipe recipe =
                new Recipe(null, List.of(), null, null, List.of(StringUtils.split(named)), cases, List.of(), false);

        assertThat(StringUtils.join(new ModuleChoice(recipe, "", all).among(all, project.top), ' '))
                .isEqualTo(chosen);
    }

    @Test
    void aSourceWhoseClassesAreInNoListIsFound() throws IOException {
        project.write("out/META-INF/BenchmarkList", "JMH S 11 a.Json.Deep S 9 x\nJMH S 6 e.Maps S 8 b.Xml2");

        assertThat(BenchmarkModule.at(project.top, BenchmarkModule.allIn(project.top), project.top)
                        .notListedOn(List.of(project.top.resolve("out"))))
                .extracting(source -> FilenameUtils.getName(source.path()))
                .containsExactly("Loop.groovy", "Xml.java");
    }

    private void source(String module, String path, String text) throws IOException {
        project.write(module + "/pom.xml", "<project/>").write(module + "/src/main/" + path, text);
    }
}
