package dev.tensormark.project;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tensormark.common.AtomicFiles;
import dev.tensormark.testing.Repository;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class KeptBuildsTest {
    @TempDir
    Path folder;

    @Test
    void aBuildIsUsedOnlyWhileAllThatItRestsOnIsTheSame() throws IOException {
        Path library = Files.writeString(folder.resolve("library.jar"), "one");
        KeptBuilds kept = keep("class", List.of(library));

        assertThat(kept.restore("key", folder.resolve("again")).orElseThrow().classPath())
                .containsExactly(folder.resolve("again/out"));
        assertThat(folder.resolve("again/out/file")).hasContent("class");
        Files.writeString(library, "two");
        assertThat(kept.restore("key", folder.resolve("again"))).isEmpty();
    }

    @Test
    void aDamagedIndexIsAMiss() throws IOException {
        KeptBuilds kept = keep("class", List.of());
        Path index = FileTrees.children(kept.root()).get(0).resolve("build.json");
        String whole = Files.readString(index);

        for (String damaged : List.of(
                "", "\0\0", whole.substring(0, 40), whole.replace("[\"out\"]", "[]"), "{\"formatVersion\": 1}")) {
            Files.writeString(index, damaged);
            assertThat(kept.restore("key", folder.resolve("again"))).as(damaged).isEmpty();
        }
    }

    @Test
    void aBuildThatNamesItsOwnFolderIsNotKept() throws IOException {
        assertThat(keep("data=" + folder.resolve("tree123/data"), List.of()).root())
                .doesNotExist();
    }

    @ParameterizedTest
    @CsvSource({"a, 2-SNAPSHOT, false", "b, 2, false", "b, ${far}, true", "b, '[1,)', true"})
    void onlyASnapshotOrARangeFromOutsideCanMove(String artifact, String version, boolean moves) throws Exception {
        Repository project = new Repository(folder).write("pom.xml", """
                <project><groupId>g</groupId><artifactId>a</artifactId><properties><far>3-SNAPSHOT</far></properties><dependencies>
                  <dependency><groupId>g</groupId><artifactId>%s</artifactId><version>%s</version></dependency>
                </dependencies></project>""".formatted(artifact, version));
        Reactor reactor = new Reactor(project.top, List.of());

        assertThat(reactor.restsOnMovingVersions(
                        reactor.at(project.top.resolve("pom.xml")).stream().toList()))
                .isEqualTo(moves);
    }

    private KeptBuilds keep(String content, List<Path> inputs) throws IOException {
        Path file = folder.resolve("tree123/out/file");
        AtomicFiles.write(file, content);
        KeptBuilds kept = new KeptBuilds(folder.resolve("kept"));
        kept.keep(
                "key",
                new Built(Map.of("", Built.Benchmarks.on(List.of(file.getParent()))), inputs),
                folder.resolve("tree123"),
                List.of(file));
        return kept;
    }
}
