package dev.tensormark.report.layout;

import static java.util.stream.Collectors.joining;

import com.samskivert.mustache.Mustache;
import dev.tensormark.report.content.Changes;
import dev.tensormark.result.CaseId;
import dev.tensormark.result.CaseVerdict;
import dev.tensormark.result.Verdicts;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.text.StringEscapeUtils;

/** Lays verdicts out as JUnit XML. An inconclusive case is skipped, or a failure in a strict gate. */
public final class JunitLayout {
    private JunitLayout() {}

    public static String document(Verdicts verdicts, boolean strict) {
        Predicate<CaseVerdict> undecided = one -> one.verdict() == CaseVerdict.Verdict.INCONCLUSIVE;
        Predicate<CaseVerdict> failed = one -> one.fails() || (strict && undecided.test(one));
        Predicate<CaseVerdict> skipped = undecided.and(failed.negate());
        List<CaseVerdict> cases = verdicts.cases();
        return Mustache.compiler()
                .withEscaper(text -> StringEscapeUtils.escapeXml10(TextLayout.printable(text)))
                .compile(Resources.text("junit.mustache"))
                .execute(Map.of(
                        "tests", cases.size() + verdicts.notMeasured().size(),
                        "failures", cases.stream().filter(failed).count(),
                        "skips",
                                cases.stream().filter(skipped).count()
                                        + verdicts.notMeasured().size(),
                        "warnings", String.join(" ", verdicts.warnings()),
                        "cases",
                                Stream.concat(
                                                cases.stream()
                                                        .map(one -> Map.of(
                                                                "class",
                                                                        one.id().className(),
                                                                "name", name(one.id()),
                                                                "message", message(one),
                                                                "failed", failed.test(one),
                                                                "skipped", skipped.test(one))),
                                                verdicts.notMeasured().stream()
                                                        .map(id -> Map.of(
                                                                "class",
                                                                id.className(),
                                                                "name",
                                                                name(id),
                                                                "message",
                                                                "Not measured: it reaches nothing that changed.",
                                                                "failed",
                                                                false,
                                                                "skipped",
                                                                true)))
                                        .toList()));
    }

    /** The whole id, so that a case keeps its name in a CI server's history when others come and go. */
    private static String name(CaseId id) {
        return (id.method() + " " + id.mode() + (id.threads() > 1 ? " " + id.threads() + " threads " : " ")
                        + StringUtils.join(id.params().entrySet(), ' '))
                .strip();
    }

    private static String message(CaseVerdict one) {
        return Stream.of(
                        List.of((Changes.verdict(one) + " " + Changes.withInterval(one)).strip() + "."),
                        one.brokenBudgets(),
                        one.notes())
                .flatMap(List::stream)
                .collect(joining(" "));
    }
}
