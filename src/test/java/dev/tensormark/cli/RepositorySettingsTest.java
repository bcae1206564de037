package dev.tensormark.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tensormark.testing.ChildJvm;
import dev.tensormark.testing.Repository;
import java.nio.file.Path;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@DisabledOnOs(OS.WINDOWS)
class RepositorySettingsTest {
    @TempDir
    Path folder;

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            \uFEFFThreshold = "300%" ~module=x~only-changed=yes |                | 0 | Threshold: 300%
            threshold=300%                                     | --threshold=9% | 1 | Threshold: 9%
            case-threshold=B\\.\\w$=250%~case-threshold=z=1%     |                | 0 | Threshold: 250%
            treshold=3%                                        |                | 2 | Did you mean 'threshold'
            threshold=3                                        |                | 2 | .properties: threshold must be
            threshold=3%~threshold=4%                          |                | 2 | set twice
            exclude=slow # for now                             |                | 2 | a line of its own
            accept=.                                           |                | 2 | Unknown key
            """)
    void theFileGivesDefaults(String lines, String flag, int status, String said) throws Exception {
        Repository project = new Repository(folder).write(".tensormark.properties", lines.replace("~", "\r\n"));
        for (int ms : new int[] {10, 30}) {
            project.write("sub/" + ms + ".json", """
                    [{"benchmark": "a.B.c", "mode": "avgt", "threads": 1, "primaryMetric":
                      {"score": N.1, "scoreUnit": "ms/op", "rawData": [[N.0], [N.1], [N.2], [N.1], [N.1]]}}]""".replace("N", String.valueOf(ms)));
        }

        ChildJvm.Exit exit =
                project.tensormark("sub", "compare", "10.json", "30.json", flag == null ? "--format=text" : flag);

        assertThat(exit.out() + exit.err()).contains(said);
        assertThat(exit.status()).isEqualTo(status);
    }
}
