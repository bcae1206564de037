package dev.tensormark.report.content;

import java.util.List;

/** Cases as a CI server lists them. */
public record TestSuite(List<Entry> entries, String warnings) {
    public record Entry(String className, String name, String message, boolean failed, boolean skipped) {}

    public int size() {
        return entries.size();
    }

    public long failures() {
        return entries.stream().filter(Entry::failed).count();
    }

    public long skips() {
        return entries.stream().filter(Entry::skipped).count();
    }
}
