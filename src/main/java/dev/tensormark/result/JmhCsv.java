package dev.tensormark.result;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVParser;
import org.apache.commons.lang3.StringUtils;

/** Reads JMH's CSV and SCSV results. They hold scores but no raw data. */
final class JmhCsv {
    private static final List<String> REQUIRED = List.of("benchmark", "mode", "threads", "score", "unit");
    private static final Pattern PARAM = Pattern.compile("(?i)param:\\s*(.+)");
    private static final int MAX_RECORD_LENGTH = 1 << 20;

    private final TableRows table;
    private final Lines lines;
    private final CSVFormat format;
    private final Set<Character> decimalMarks = new HashSet<>();
    private List<String> header = List.of();
    private List<String> columns = List.of();

    private record Row(int line, CaseId id, String score, String unit) {}

    private JmhCsv(Path file, Lines lines, char delimiter) {
        this.lines = lines;
        table = new TableRows(file);
        format = CSVFormat.DEFAULT
                .builder()
                .setDelimiter(delimiter)
                .setIgnoreSurroundingSpaces(true)
                .get();
    }

    /** The delimiter of the header row, if the start of a file has one. */
    static Optional<Character> delimiter(String head) {
        return head.lines()
                .flatMap(line -> Stream.of(',', ';', '\t', '|')
                        .filter(delimiter -> isHeader(List.of(StringUtils.split(line.replace("\"", ""), delimiter)))))
                .findFirst();
    }

    static List<Measurement> read(Path file, Lines lines, char delimiter) throws IOException {
        return new JmhCsv(file, lines, delimiter).read();
    }

    private List<Measurement> read() throws IOException {
        List<Row> rows = new ArrayList<>();
        for (String line = lines.next(); line != null; line = lines.next()) {
            if (header.isEmpty() && delimiter(line).isEmpty()) {
                continue;
            }
            List<String> cells = cells(line);
            if (isHeader(cells)) {
                header = cells;
                columns = folded(cells);
            } else if (!cells.stream().allMatch(String::isEmpty)) {
                rows.add(row(cells));
                table.checkCount(rows.size(), lines.number());
            }
        }
        // Only now is the decimal mark known.
        rows.forEach(row -> table.add(row.line, row.id, new Metric(score(row), row.unit, false, List.of())));
        return table.measurements();
    }

    private List<String> cells(String firstLine) throws IOException {
        int start = lines.number();
        StringBuilder record = new StringBuilder(firstLine);
        for (int quotes = StringUtils.countMatches(firstLine, '"'); quotes % 2 != 0; ) {
            String more = lines.next();
            if (more == null || record.length() > MAX_RECORD_LENGTH) {
                throw table.refusal(start, "a quotation mark is never closed, as if the file ends too early");
            }
            record.append('\n').append(more);
            quotes += StringUtils.countMatches(more, '"');
        }
        try (CSVParser parser = CSVParser.parse(record.toString(), format)) {
            return parser.stream()
                    .flatMap(cells -> cells.stream().map(String::strip))
                    .toList();
        } catch (UncheckedIOException e) {
            throw table.refusal(start, "a quotation mark is out of place");
        }
    }

    private Row row(List<String> cells) {
        int named = header.size();
        while (header.get(named - 1).isEmpty()) {
            named--;
        }
        if (cells.size() < named || cells.stream().skip(named).anyMatch(cell -> !cell.isEmpty())) {
            throw table.refusal(lines.number(), "the row has " + cells.size() + " cells where the header has " + named);
        }
        Map<String, String> params = new TreeMap<>();
        for (int i = 0; i < named; i++) {
            Matcher param = PARAM.matcher(header.get(i));
            if (param.matches() && !cells.get(i).isEmpty()) {
                params.put(param.group(1), cells.get(i));
            } else if (columns.get(i).startsWith("score")) {
                LocalNumbers.decimalMark(LocalNumbers.toAscii(cells.get(i))).ifPresent(decimalMarks::add);
            }
        }
        Function<String, String> cell = column -> cells.get(columns.indexOf(column));
        String threads = LocalNumbers.toAscii(cell.apply("threads")).replaceFirst("[.,]0+$", "");
        if (cell.apply("benchmark").isEmpty() || !threads.matches("[0-9]{1,9}")) {
            throw table.refusal(lines.number(), "the row has no benchmark name or no number of threads");
        }
        CaseId id = new CaseId(
                cell.apply("benchmark"),
                cell.apply("mode").toLowerCase(Locale.ROOT),
                Integer.parseInt(threads),
                params);
        return new Row(lines.number(), id, LocalNumbers.toAscii(cell.apply("score")), cell.apply("unit"));
    }

    private double score(Row row) {
        if (decimalMarks.size() != 1 && LocalNumbers.isAmbiguous(row.score)) {
            throw table.refusal(
                    row.line, "the mark in the score " + row.score + " could set off thousands or decimals");
        }
        char mark = LocalNumbers.decimalMark(row.score).orElse(decimalMarks.equals(Set.of(',')) ? ',' : '.');
        return LocalNumbers.parse(row.score, mark)
                .orElseThrow(() -> table.refusal(
                        row.line, "the score '" + StringUtils.abbreviate(row.score, 40) + "' is not a number"));
    }

    private static boolean isHeader(List<String> cells) {
        // The error column tells JMH's CSV from our own reports, whose parameters have other headers.
        List<String> names = folded(cells);
        return names.containsAll(REQUIRED) && names.stream().anyMatch(name -> name.startsWith("score error"));
    }

    private static List<String> folded(List<String> cells) {
        return cells.stream()
                .map(cell -> LocalNumbers.toAscii(cell).toLowerCase(Locale.ROOT))
                .toList();
    }
}
