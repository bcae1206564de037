package dev.tensormark.result;

import dev.tensormark.common.UnreadableFileException;
import java.io.IOException;
import java.io.LineNumberReader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;

/**
 * Reads the summary tables in JMH's text result or console log, behind whatever prefix a build tool puts on each line.
 * They hold no raw data and no thread counts, and JMH shortens their package names.
 */
final class JmhText {
    private static final Pattern COLOUR = Pattern.compile("\\e\\[[0-9;]*[A-Za-z]");
    private static final Pattern HEADER = Pattern.compile(
            "Benchmark((?:\\s+\\([^()\\s]+\\))*+)\\s+Mode\\s+(?:Cnt|Samples)\\s+Score\\s+(?:Score error|Error)\\s+Units\\s*$");
    private static final Pattern PARAM = Pattern.compile("\\(([^()\\s]+)\\)");
    private static final Pattern MODE = Pattern.compile("\\s(thrpt|avgt|sample|ss)(?=\\s|$)");
    private static final String NUMBER = "(?:-?[0-9]+(?:[.,][0-9]+)?|NaN|Infinity)";
    /** Count, score, error and unit. A wrong encoding turns the signs before a score or an error into anything. */
    private static final Pattern NUMBERS = Pattern.compile("(?:[0-9]+ )?(?:(?<exact>" + NUMBER
            + ")(?: (?:[^0-9 ]{1,3} )?" + NUMBER + ")?|[^0-9 ]{1,3} (?<rough>0|10[^0-9 ]+)) (?<unit>[^0-9 ±]\\S*)");

    private final TableRows table;
    private final LineNumberReader lines;
    private final List<Param> params = new ArrayList<>();
    private int prefixLength = -1;
    /** Whether a line that is no row has come since the last row. */
    private boolean interrupted;

    private String lastClass = ".";
    private int rows;

    /** Whether JMH wrote any of it, which tells a failed run from a file of another kind. */
    private boolean fromJmh;

    /** A parameter's column, whose values are aligned to its right edge. */
    private record Param(String name, int end) {}

    private JmhText(Path file, LineNumberReader lines) {
        this.lines = lines;
        table = new TableRows(file);
    }

    static List<Measurement> read(Path file, LineNumberReader lines) throws IOException {
        JmhText text = new JmhText(file, lines);
        for (String line = lines.readLine(); line != null; line = lines.readLine()) {
            // A table that was copied from a web page is spaced with no-break spaces.
            text.take(COLOUR.matcher(line).replaceAll("").replace('\u00a0', ' '));
        }
        if (!text.fromJmh) {
            throw new UnreadableFileException(
                    file,
                    "has no JMH summary table up to its end at line " + lines.getLineNumber()
                            + ". Give JMH's JSON, CSV or text result, or the log of a run that finished.");
        }
        return text.table.measurements();
    }

    private void take(String line) {
        Matcher header = HEADER.matcher(line);
        fromJmh |= line.contains("# JMH ");
        if (line.contains("Units") && header.find()) {
            fromJmh = true;
            prefixLength = header.start();
            interrupted = false;
            params.clear();
            PARAM.matcher(line.substring(prefixLength))
                    .results()
                    .forEach(param -> params.add(new Param(param.group(1), param.end())));
        } else if (prefixLength >= 0) {
            String row = line.substring(Math.min(prefixLength, line.length()));
            Optional<MatchResult> mode = MODE.matcher(row).results().reduce((earlier, later) -> later);
            // Rows can go on after a blank line or a remark. There, a line must look more like a row to count as one.
            if (mode.isPresent()
                    && (!interrupted
                            || row.startsWith(lastClass)
                            || numbersIn(row, mode.get()).matches())) {
                addRow(row, mode.get());
                interrupted = false;
            } else if (row.matches("\\w[\\w$]*\\.\\S*(\\s.*)?|\\w+")
                    && (!interrupted || row.matches(Pattern.quote(lastClass) + "\\w*(\\s[^:]*)?"))) {
                throw table.refusal(lines.getLineNumber(), "the row ends too early");
            } else if (!line.matches("\\[(WARNING|warn|error|ERROR)].*")) {
                // Those come from the other stream, and can fall anywhere.
                interrupted = true;
            }
        }
    }

    private static Matcher numbersIn(String row, MatchResult mode) {
        return NUMBERS.matcher(StringUtils.normalizeSpace(LocalNumbers.toAscii(row.substring(mode.end()))));
    }

    private void addRow(String row, MatchResult mode) {
        Matcher numbers = numbersIn(row, mode);
        String[] nameAndValues = StringUtils.split(row.substring(0, mode.start()));
        if (!numbers.matches() || nameAndValues.length == 0) {
            throw table.refusal(lines.getLineNumber(), "the row ends too early or has no readable score and unit");
        }
        String exact = numbers.group("exact");
        double score = exact == null ? magnitude(numbers.group("rough")) : Double.parseDouble(exact.replace(',', '.'));
        CaseId id = new CaseId(nameAndValues[0], mode.group(1), CaseId.UNKNOWN_THREADS, values(row, nameAndValues));
        lastClass = StringUtils.substringBeforeLast(StringUtils.substringBefore(nameAndValues[0], ':'), ".") + ".";
        table.checkCount(++rows, lines.getLineNumber());
        table.add(lines.getLineNumber(), id, new Metric(score, numbers.group("unit"), exact == null, List.of()));
    }

    private Map<String, String> values(String row, String[] nameAndValues) {
        int start = row.indexOf(nameAndValues[0]) + nameAndValues[0].length();
        // A value may hold spaces or be empty, and then only the alignment tells where it ends.
        boolean aligned = params.stream().allMatch(param -> param.end > start && row.startsWith("  ", param.end));
        if ((!aligned || params.isEmpty()) && nameAndValues.length != params.size() + 1) {
            throw table.refusal(lines.getLineNumber(), "the row's parameters do not line up with the header");
        }
        Map<String, String> values = new TreeMap<>();
        for (int i = 0; i < params.size(); i++) {
            String value = aligned
                    ? row.substring(i == 0 ? start : params.get(i - 1).end, params.get(i).end)
                            .strip()
                    : nameAndValues[i + 1];
            if (!value.equals("N/A")) {
                values.put(params.get(i).name, value);
            }
        }
        return values;
    }

    /** For a tiny score JMH writes only 0, or a power of ten with a raised exponent. */
    private static double magnitude(String rough) {
        String exponent = StringUtils.replaceChars(rough.replaceFirst("^1?0", ""), "⁻⁰¹²³⁴⁵⁶⁷⁸⁹", "-0123456789");
        return exponent.matches("-[0-9]{1,3}") ? Double.parseDouble("1e" + exponent) : 0;
    }
}
