package dev.tensormark.report.layout;

import dev.tensormark.common.Secrets;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVPrinter;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** Lays cases out as one CSV table. Nested values get dotted headers, such as {@code params.batch}. */
public final class CsvLayout {
    private static final Pattern FORMULA = Pattern.compile("\\s*[=+@-]|[\t\r\n]");
    private static final Pattern NUMBER = Pattern.compile("[+-]?[0-9]+(\\.[0-9]+)?([eE][+-]?[0-9]+)?");

    /** Tabs and line ends are safe inside quotes. */
    private static final Pattern CONTROLS = Pattern.compile("[\\p{Cc}&&[^\t\r\n]]");

    private CsvLayout() {}

    public static String table(List<Map<String, Object>> cases) {
        List<Map<String, String>> rows = new ArrayList<>();
        Set<String> headers = new LinkedHashSet<>();
        for (Map<String, Object> fields : cases) {
            Map<String, String> row = new LinkedHashMap<>();
            fields.forEach((name, value) -> flatten(name, value, row));
            headers.addAll(row.keySet());
            rows.add(row);
        }
        StringBuilder text = new StringBuilder();
        try (CSVPrinter csv = new CSVPrinter(
                text, CSVFormat.DEFAULT.builder().setRecordSeparator('\n').get())) {
            csv.printRecord(headers);
            for (Map<String, String> row : rows) {
                csv.printRecord(headers.stream().map(header -> asText(row.getOrDefault(header, ""))));
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return text.toString();
    }

    private static void flatten(String name, @Nullable Object value, Map<String, String> row) {
        if (value instanceof Map<?, ?> nested) {
            nested.forEach((key, inner) -> flatten(name + "." + key, inner, row));
        } else if (value instanceof List<?> items) {
            row.put(name, StringUtils.join(items, ' '));
        } else {
            row.put(name, Objects.toString(value, ""));
        }
    }

    /** A leading apostrophe keeps a spreadsheet from running the cell as a formula. */
    private static String asText(String raw) {
        String cell = CONTROLS.matcher(Secrets.inText(raw))
                .replaceAll(found -> Matcher.quoteReplacement(TextLayout.printable(found.group())));
        return FORMULA.matcher(cell).lookingAt() && !NUMBER.matcher(cell).matches() ? "'" + cell : cell;
    }
}
