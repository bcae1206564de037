package dev.tensormark.report;

import static java.util.stream.Collectors.joining;

import dev.tensormark.result.CaseId;
import dev.tensormark.result.CaseVerdict;
import dev.tensormark.result.Verdicts;
import java.util.List;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.text.StringEscapeUtils;

/** Lays verdicts out as JUnit XML. An inconclusive case is skipped, or a failure in a strict gate. */
final class JunitLayout {
    private JunitLayout() {}

    static String document(Verdicts verdicts, boolean strict) {
        StringBuilder cases = new StringBuilder();
        int failures = 0;
        int skipped = 0;
        for (CaseVerdict one : verdicts.cases()) {
            boolean inconclusive = one.verdict() == CaseVerdict.Verdict.INCONCLUSIVE;
            String message = escape(message(one));
            String content;
            if (one.fails() || (strict && inconclusive)) {
                failures++;
                content = "<failure message=\"" + message + "\">" + message + "</failure>";
            } else if (inconclusive) {
                skipped++;
                content = "<skipped message=\"" + message + "\"/>";
            } else {
                content = "<system-out>" + message + "</system-out>";
            }
            cases.append("  <testcase classname=\"" + escape(one.id().className()) + "\" name=\""
                    + escape(name(one.id())) + "\">\n    " + content + "\n  </testcase>\n");
        }
        return "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuite name=\"Benchmark gate\" tests=\""
                + verdicts.cases().size()
                + "\" failures=\"" + failures + "\" errors=\"0\" skipped=\"" + skipped + "\">\n" + cases
                + "  <system-err>" + escape(String.join(" ", verdicts.warnings())) + "</system-err>\n</testsuite>\n";
    }

    /** The whole id, so that a case keeps its name in a CI server's history when others come and go. */
    private static String name(CaseId id) {
        return (id.method() + " " + id.mode() + (id.threads() > 1 ? " " + id.threads() + " threads " : " ")
                        + StringUtils.join(id.params().entrySet(), ' '))
                .strip();
    }

    private static String message(CaseVerdict one) {
        return Stream.of(
                        List.of((one.verdict() + " " + VerdictReport.change(one)).strip() + "."),
                        one.brokenBudgets(),
                        one.notes())
                .flatMap(List::stream)
                .collect(joining(" "));
    }

    private static String escape(String text) {
        return StringEscapeUtils.escapeXml10(TextLayout.printable(text));
    }
}
