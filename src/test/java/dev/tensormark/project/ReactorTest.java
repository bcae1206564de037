package dev.tensormark.project;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tensormark.testing.Repository;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ReactorTest {
    private static final String PARENT =
            "<parent><groupId>g</groupId><artifactId>top</artifactId><version>2</version></parent>";

    @TempDir
    Path folder;

    private Repository project;

    @BeforeEach
    void start() throws Exception {
        project = new Repository(folder);
    }

    @Test
    void aProcessorThatTheParentNamesComesAfterItsOwnPartsAndTheirTools() throws Exception {
        pom(
                ".",
                "top",
                "<groupId>g</groupId><version>2</version><packaging>pom</packaging>"
                        + uses("processor", "${project.version}"));
        pom(
                "processor",
                "processor",
                PARENT
                        + "<dependencies><dependency><groupId>g</groupId><artifactId>api</artifactId></dependency></dependencies>");
        pom("api", "api", PARENT + uses("newer", "2"));
        pom("newer", "newer", PARENT);
        pom("perf", "perf", PARENT);

        assertThat(toolsOf("perf")).containsExactly("processor");
        assertThat(toolsOf("api")).containsExactly("newer");
        assertThat(List.of(".", "processor", "newer"))
                .allSatisfy(module -> assertThat(toolsOf(module)).isEmpty());
    }

    @Test
    void anEarlierReleaseOfAToolIsNoPartOfTheBuild() throws Exception {
        pom("processor", "processor", PARENT);
        pom("perf", "perf", PARENT + uses("processor", "1"));

        assertThat(toolsOf("perf")).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({"1-SNAPSHOT, 1", "'[1,)', 1", "1, 0", "2, 0"})
    void anotherSnapshotOfAToolIsStale(String version, int stale) throws Exception {
        pom("processor", "processor", PARENT);
        pom("perf", "perf", PARENT + uses("processor", version));
        Reactor reactor = new Reactor(project.top, List.of());

        assertThat(reactor.staleToolsOf(
                        reactor.at(project.top.resolve("perf/pom.xml")).orElseThrow()))
                .hasSize(stale);
    }

    private List<String> toolsOf(String module) {
        Reactor reactor = new Reactor(project.top, List.of());
        return reactor
                .toolsOf(reactor.at(
                                project.top.resolve(module).resolve("pom.xml").normalize())
                        .orElseThrow())
                .stream()
                .map(Pom::artifact)
                .toList();
    }

    private void pom(String place, String artifact, String body) throws IOException {
        project.write(place + "/pom.xml", "<project><artifactId>" + artifact + "</artifactId>" + body + "</project>");
    }

    private static String uses(String tool, String version) {
        return "<build><plugins><plugin><configuration><path><groupId>g</groupId><artifactId>%s</artifactId><version>%s</version></path></configuration></plugin></plugins></build>"
                .formatted(tool, version);
    }
}
