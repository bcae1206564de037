package dev.tensormark.result;

import java.io.EOFException;
import java.io.IOException;
import java.io.LineNumberReader;
import java.io.Reader;
import java.io.StringReader;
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
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVParser;
import org.apache.commons.csv.CSVRecord;
import org.apache.commons.io.input.ProxyReader;
import org.apache.commons.io.input.SequenceReader;
import org.apache.commons.lang3.StringUtils;

/** Reads JMH's CSV and SCSV results. They hold scores but no raw data. */
final class JmhCsv {
    private static final List<String> REQUIRED = List.of("benchmark", "mode", "threads", "score", "unit");
    private static final Pattern PARAM = Pattern.compile("(?i)param:\\s*(.+)");
    private static final int MAX_RECORD_LENGTH = 1 << 20;

    private final TableRows table;

    private final CSVFormat format;
    private final Set<Character> decimalMarks = new HashSet<>();
    private List<String> header = List.of();
    private List<String> columns = List.of();
    private int line;
    private int recordLength;
    private char lastCharacter = '\n';

    private record Row(int line, CaseId id, String score, String unit) {}

    private JmhCsv(Path file, char delimiter) {
        table = new TableRows(file);
        format = CSVFormat.DEFAULT
                .builder()
                .setDelimiter(delimiter)
                .setIgnoreSurroundingSpaces(true)
                .setIgnoreEmptyLines(false)
                .get();
    }

    /** The delimiter of the header row, if the start of a file has one. */
    static Optional<Character> delimiter(String head) {
        return head.lines()
                .flatMap(line -> Stream.of(',', ';', '\t', '|')
                        .filter(delimiter -> isHeader(List.of(StringUtils.split(line.replace("\"", ""), delimiter)))))
                .findFirst();
    }

    static List<Measurement> read(Path file, LineNumberReader lines, char delimiter, Consumer<String> warn)
            throws IOException {
        for (String line = lines.readLine(); line != null; line = lines.readLine()) {
            if (delimiter(line).isPresent()) {
                JmhCsv csv = new JmhCsv(file, delimiter);
                List<Measurement> measurements = csv.read(line, lines);
                csv.parameterThatMayBeCut()
                        .ifPresent(name -> warn.accept(file + ": the last line has no end, so its " + name
                                + " may be cut short. Check it against the file as JMH wrote it."));
                return measurements;
            }
        }
        return List.of();
    }

    /** What comes before the header need not be CSV, so the parser starts there. */
    private List<Measurement> read(String headerLine, LineNumberReader rest) throws IOException {
        int before = rest.getLineNumber() - 1;
        List<Row> rows = new ArrayList<>();
        line = before;
        Reader bounded = new ProxyReader(new SequenceReader(new StringReader(headerLine + "\n"), rest)) {
            @Override
            public int read(char[] buffer, int offset, int length) throws IOException {
                int count = super.read(buffer, offset, length);
                if (count > 0) {
                    lastCharacter = buffer[offset + count - 1];
                }
                return count;
            }

            @Override
            protected void afterRead(int count) throws IOException {
                recordLength += count;
                if (recordLength > MAX_RECORD_LENGTH) {
                    throw new EOFException("EOF is not in sight");
                }
            }
        };
        try (CSVParser parser = format.parse(bounded)) {
            for (CSVRecord record : parser) {
                recordLength = 0;
                line = before + (int) parser.getCurrentLineNumber();
                List<String> cells = record.stream().map(String::strip).toList();
                if (isHeader(cells)) {
                    header = cells;
                    columns = folded(cells);
                } else if (!cells.stream().allMatch(String::isEmpty)) {
                    rows.add(row(cells));
                    table.checkCount(rows.size(), line);
                }
            }
        } catch (UncheckedIOException e) {
            throw table.refusal(
                    line + 1,
                    String.valueOf(e.getMessage()).contains("EOF")
                            ? "a quotation mark is never closed, as if the file ends too early"
                            : "a quotation mark is out of place");
        }
        // Only now is the decimal mark known.
        rows.forEach(row -> table.add(row.line, row.id, new Metric(score(row), row.unit, false, List.of())));
        return table.measurements();
    }

    /** Any other cell that is cut makes its row unreadable, and so does a quoted one. */
    private Optional<String> parameterThatMayBeCut() {
        Matcher last = PARAM.matcher(header.get(header.size() - 1));
        return last.matches() && "\r\n\"".indexOf(lastCharacter) < 0 ? Optional.of(last.group(1)) : Optional.empty();
    }

    private Row row(List<String> cells) {
        int named = header.size();
        while (header.get(named - 1).isEmpty()) {
            named--;
        }
        if (cells.size() < named || cells.stream().skip(named).anyMatch(cell -> !cell.isEmpty())) {
            throw table.refusal(line, "the row has " + cells.size() + " cells where the header has " + named);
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
            throw table.refusal(line, "the row has no benchmark name or no number of threads");
        }
        CaseId id = new CaseId(
                cell.apply("benchmark"),
                cell.apply("mode").toLowerCase(Locale.ROOT),
                Integer.parseInt(threads),
                params);
        return new Row(line, id, LocalNumbers.toAscii(cell.apply("score")), cell.apply("unit"));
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
