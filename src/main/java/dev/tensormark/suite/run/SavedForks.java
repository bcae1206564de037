package dev.tensormark.suite.run;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tensormark.common.AtomicFiles;
import dev.tensormark.common.Secrets;
import dev.tensormark.measure.JmhResults;
import dev.tensormark.result.CaseRecord;
import dev.tensormark.result.RunFolder;
import dev.tensormark.result.RunRecord;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectInputFilter;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.commons.codec.digest.DigestUtils;
import org.apache.commons.codec.digest.Sha2Crypt;
import org.apache.commons.io.FileUtils;
import org.openjdk.jmh.results.BenchmarkResult;
import org.openjdk.jmh.results.RunResult;
import org.openjdk.jmh.results.format.ResultFormatFactory;
import org.openjdk.jmh.results.format.ResultFormatType;

/**
 * The finished forks of a run under way. They are kept as JMH's own objects, so that JMH itself pools them and writes
 * {@code jmh.json}, each metric by its own rule. Only the build that wrote them reads them.
 */
final class SavedForks {
    private static final ObjectInputFilter ONLY_RESULTS = ObjectInputFilter.Config.createFilter(
            "maxdepth=64;org.openjdk.jmh.**;java.util.*;java.util.concurrent.TimeUnit;java.lang.*;!*");

    private final RunFolder folder;

    SavedForks(RunFolder folder) {
        this.folder = folder;
    }

    /** With its secrets masked. A salted, slow digest of them tells later whether a run goes on with the same. */
    void save(RunRecord run, int caseIndex, BenchmarkResult result) throws IOException {
        CaseRecord current = run.cases().get(caseIndex);
        Map<String, String> masks = new HashMap<>();
        result.getParams().getJvmArgs().forEach(option -> masks.put(option, Secrets.inOption(option)));
        current.params()
                .forEach((name, value) -> masks.merge(
                        value,
                        Secrets.inParameter(name, value),
                        (first, second) -> first.equals(value) ? second : first));
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (ObjectOutputStream out = new ObjectOutputStream(bytes) {
            {
                enableReplaceObject(true);
            }

            @Override
            protected Object replaceObject(Object part) {
                return part instanceof String text ? masks.getOrDefault(text, text) : part;
            }
        }) {
            out.writeObject(result);
        }
        if (!current.equals(run.masked().cases().get(caseIndex))) {
            AtomicFiles.write(digestFile(caseIndex), digest(current, run));
        }
        AtomicFiles.write(file(caseIndex, current.forksDone()), bytes.toByteArray());
    }

    /** Whether every fork that the record counts as done can be read back. */
    boolean areIntact(int caseIndex, CaseRecord current) {
        try {
            return load(caseIndex, current).size() == current.forksDone();
        } catch (IOException lost) {
            return false;
        }
    }

    /** Whether the case's finished forks had the secrets that it has now. */
    boolean hadItsSecrets(RunRecord run, int caseIndex) {
        try {
            CaseRecord current = run.cases().get(caseIndex);
            return current.forksDone() == 0
                    || Files.readString(digestFile(caseIndex)).equals(digest(current, run));
        } catch (IOException lost) {
            return false;
        }
    }

    private static String digest(CaseRecord current, RunRecord run) {
        return Sha2Crypt.sha512Crypt(
                (current.params() + " " + current.settings().jvmArgs()).getBytes(UTF_8),
                "$6$rounds=100000$"
                        + DigestUtils.sha256Hex(
                                        run.started() + run.environment().fingerprint())
                                .substring(0, 16));
    }

    private Path digestFile(int caseIndex) {
        return folder.savedForks().resolve("case-" + (caseIndex + 1) + ".digest");
    }

    /** Writes {@code jmh.json} with every finished case. */
    void writeJmhJson(RunRecord whole) throws IOException {
        RunRecord run = whole.masked();
        List<RunResult> results = new ArrayList<>();
        for (int i = 0; i < run.cases().size(); i++) {
            if (run.cases().get(i).status() == CaseRecord.Status.OK) {
                List<BenchmarkResult> forks = load(i, run.cases().get(i));
                results.add(JmhResults.ofForks(run.cases().get(i), forks));
            }
        }
        ByteArrayOutputStream json = new ByteArrayOutputStream();
        try (PrintStream out = new PrintStream(json, false, UTF_8)) {
            ResultFormatFactory.getInstance(ResultFormatType.JSON, out).writeOut(results);
        }
        AtomicFiles.write(folder.jmhJson(), json.toByteArray());
    }

    void delete() throws IOException {
        FileUtils.deleteDirectory(folder.savedForks().toFile());
    }

    private List<BenchmarkResult> load(int caseIndex, CaseRecord current) throws IOException {
        List<BenchmarkResult> forks = new ArrayList<>();
        for (int fork = 0; fork < current.forksDone(); fork++) {
            Path file = file(caseIndex, fork);
            try (ObjectInputStream in = new ObjectInputStream(new ByteArrayInputStream(Files.readAllBytes(file)))) {
                in.setObjectInputFilter(ONLY_RESULTS);
                forks.add((BenchmarkResult) in.readObject());
            } catch (ClassNotFoundException | ClassCastException e) {
                throw new IOException(file + " is not a saved fork", e);
            }
        }
        return forks;
    }

    private Path file(int caseIndex, int fork) {
        return folder.savedForks().resolve("case-" + (caseIndex + 1) + "-fork-" + (fork + 1) + ".ser");
    }
}
