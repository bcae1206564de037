package dev.tensormark.report.content;

import java.util.LinkedHashMap;
import java.util.Map;

/** Long remarks that many rows share: a number in the cell, and the text once below the table. */
public final class Footnotes {
    private final Map<String, String> marks = new LinkedHashMap<>();

    public String mark(String remark) {
        return marks.computeIfAbsent(remark, unseen -> "(" + (marks.size() + 1) + ")");
    }

    public void addTo(TableBuilder<?> table) {
        marks.forEach((remark, mark) -> table.note(mark + " " + remark));
    }
}
