package dev.tensormark.result;

import dev.tensormark.common.JsonFiles;
import dev.tensormark.common.TextFiles;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.LineNumberReader;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.apache.commons.io.IOUtils;

/** Reads a JMH result in whichever of its forms the content shows, and holds the rules that all forms share. */
final class JmhFile {
    static final long MAX_MEBIBYTES = 2048;
    private static final int MAX_CASES = 200_000;
    private static final int HEAD_LENGTH = 16_384;
    /** A log may also start with a bracket, as in "[INFO]". */
    private static final Pattern JSON_START = Pattern.compile("\\s*(\\z|\\{|/[/*]|\\[\\s*(\\z|[\\[\\]{/]))");

    private static final Set<String> MODES = Set.of("thrpt", "avgt", "sample", "ss");
    /** JMH's own percentiles, which it lists among the secondary metrics in sample mode. */
    private static final Pattern PERCENTILE = Pattern.compile("(.*\\W)?p[01][.,]\\d+");

    private JmhFile() {}

    /** Empty for what a failed run leaves: a blank file, an empty list, a header with no rows, or a log with no table. */
    static List<Measurement> read(Path file, Consumer<String> warn) {
        try (BufferedReader in = TextFiles.open(file, MAX_MEBIBYTES)) {
            String head = head(in);
            if (head.isBlank() && head.length() < HEAD_LENGTH) {
                return List.of();
            }
            if (JSON_START.matcher(head).lookingAt()) {
                return JmhJson.read(file, in);
            }
            Optional<Character> delimiter = JmhCsv.delimiter(head);
            LineNumberReader lines = new LineNumberReader(new ShortLines(in));
            return delimiter.isPresent() ? JmhCsv.read(file, lines, delimiter.get(), warn) : JmhText.read(file, lines);
        } catch (IOException e) {
            throw JsonFiles.explain(file, e, "Give the whole file that JMH writes with -rf json.");
        }
    }

    /** The start of the text, which the reader gives again afterwards. */
    static String head(BufferedReader in) throws IOException {
        char[] start = new char[HEAD_LENGTH];
        in.mark(HEAD_LENGTH + 1);
        int length = IOUtils.read(in, start);
        in.reset();
        return new String(start, 0, length);
    }

    /** Why a case cannot be taken as it stands, if it cannot. {@code number} counts the file's cases. */
    static Optional<String> objection(CaseId id, String unit, int number) {
        if (number > MAX_CASES) {
            return Optional.of("the file has more than " + MAX_CASES + " cases, which is the limit");
        }
        if (!MODES.contains(id.mode())) {
            return Optional.of(id.shortName() + " has the unknown mode '" + id.mode() + "'");
        }
        Optional<ScoreUnit> parsed = ScoreUnit.parse(unit);
        if (parsed.isEmpty()) {
            return Optional.of(id.shortName() + " has the unknown unit '" + unit + "'");
        }
        return parsed.get().isRate() == id.mode().equals("thrpt")
                ? Optional.empty()
                : Optional.of(id.shortName() + " has the mode " + id.mode() + " but the unit " + unit
                        + ", so it is unclear whether more is better");
    }

    /** A secondary metric's name as JMH 1.37 writes it. Empty for one that only repeats the primary's samples. */
    static Optional<String> secondaryName(String written) {
        // Before 1.37 a profiler's metrics began with a middle dot, which a wrong encoding garbles.
        return PERCENTILE.matcher(written).matches()
                ? Optional.empty()
                : Optional.of(written.replaceFirst("^[\\P{ASCII}?]{1,3}(?=\\p{ASCII})", ""));
    }
}
