package dev.tensormark.report.content;

import java.util.List;

/** A document as it is posted elsewhere: a first line, what follows it, and what is folded away under each section's title. */
public record Comment(String headline, List<Section> shown, List<Section> folded) {
    /** Starts a line that is meant to be copied. */
    public static final String VERBATIM = "    ";
}
