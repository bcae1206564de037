package dev.tensormark.result;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.core.util.DefaultIndenter;
import com.fasterxml.jackson.core.util.DefaultPrettyPrinter;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.tensormark.common.AtomicFiles;
import dev.tensormark.common.JsonFiles;
import dev.tensormark.common.MaskingModule;
import dev.tensormark.common.Secrets;
import dev.tensormark.common.StoredJson;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.stream.Stream;

/** The files of one run. */
public record RunFolder(Path path) {

    private static final ObjectMapper JSON = JsonFiles.mapper()
            .addModule(new MaskingModule())
            .defaultPropertyInclusion(
                    JsonInclude.Value.construct(JsonInclude.Include.NON_NULL, JsonInclude.Include.NON_NULL))
            .build();

    public Path runJson() {
        return path.resolve("run.json");
    }

    public Path jmhJson() {
        return path.resolve("jmh.json");
    }

    public Path log() {
        return path.resolve("jmh.log");
    }

    public Path markdownReport() {
        return path.resolve("report.md");
    }

    public Path htmlReport() {
        return path.resolve("report.html");
    }

    public Path tables() {
        return path.resolve("tables");
    }

    /** Finished forks, kept until the run ends so that it can be resumed. */
    public Path savedForks() {
        return path.resolve("forks");
    }

    /** The tables and the log beside these two files are the same run again. */
    public boolean holdsARun() {
        return Files.exists(runJson()) || Files.exists(jmhJson());
    }

    public boolean holdsResults() {
        return Stream.of(runJson(), jmhJson(), log(), markdownReport(), htmlReport(), tables(), savedForks())
                .anyMatch(Files::exists);
    }

    public RunRecord readRecord() {
        return StoredJson.readVersioned(
                runJson(), RunRecord.class, RunRecord.FORMAT_VERSION, "Restore the file, or report on jmh.json alone.");
    }

    public void write(RunRecord record) throws IOException {
        DefaultPrettyPrinter printer =
                new DefaultPrettyPrinter().withArrayIndenter(DefaultIndenter.SYSTEM_LINEFEED_INSTANCE);
        AtomicFiles.write(runJson(), JSON.writer(printer).writeValueAsString(record.masked()) + System.lineSeparator());
    }

    /** Call it after each fork, since it also masks the report of one that crashed. */
    public void appendToLog(String text) throws IOException {
        try (DirectoryStream<Path> crashes = Files.newDirectoryStream(path, "crash-*.log")) {
            for (Path crash : crashes) {
                AtomicFiles.maskSecretsIn(crash);
            }
        }
        try {
            Files.writeString(
                    log(),
                    Secrets.inText(text) + System.lineSeparator(),
                    StandardOpenOption.CREATE,
                    StandardOpenOption.APPEND);
        } catch (IOException e) {
            throw AtomicFiles.naming(log(), e);
        }
    }
}
