package dev.tensormark.result;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.tensormark.report.VerdictReport;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

/** The file in the test resources is what ab wrote in format 1. It must open whole in every later release. */
class StoredVerdictsTest {
    @Test
    void opensWhole() throws IOException {
        Path folder = Path.of("src/test/resources/released/verdicts");
        Verdicts verdicts = Verdicts.readAll(Verdicts.filesAt(folder));

        ObjectMapper json = new ObjectMapper();
        JsonNode stored = json.readTree(folder.resolve(Verdicts.FILE_NAME).toFile());
        assertThat(verdicts.count(CaseVerdict.Verdict.REGRESSED)).isEqualTo(1);
        assertThat(json.readTree(new VerdictReport(verdicts, false).toJson()).get("cases"))
                .isEqualTo(stored.get("cases"));
    }
}
