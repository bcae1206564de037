package dev.tensormark.report.layout;

import static java.util.stream.Collectors.joining;

import com.samskivert.mustache.Mustache;
import dev.tensormark.result.CaseId;
import dev.tensormark.result.CaseVerdict;
import dev.tensormark.result.Changes;
import dev.tensormark.result.Strictness;
import dev.tensormark.result.Verdicts;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.text.StringEscapeUtils;

/** Lays verdicts out as JUnit XML. What keeps the gate from passing is a failure, and what else is undecided is skipped. */
public final class JunitLayout {
    private JunitLayout() {}

    public static String document(Verdicts verdicts, Strictness strictness) {
        List<Map<String, Object>> tests = new ArrayList<>();
        for (CaseVerdict one : verdicts.cases()) {
            boolean failed = one.fails() || strictness.holdsBack(one);
            tests.add(test(
                    one.id().className(),
                    name(one.id()),
                    message(one),
                    failed,
                    !failed && one.verdict() == CaseVerdict.Verdict.INCONCLUSIVE));
        }
        verdicts.notMeasured()
                .forEach(id -> tests.add(
                        test(id.className(), name(id), "Not measured: it reaches nothing that changed.", false, true)));
        for (String sentence : verdicts.unchecked().all()) {
            boolean failed = strictness.binding(verdicts.unchecked()).contains(sentence);
            tests.add(test("Not checked", sentence, sentence, failed, !failed));
        }
        Function<String, Long> count = state -> tests.stream()
                .filter(test -> Boolean.TRUE.equals(test.get(state)))
                .count();
        return Mustache.compiler()
                .withEscaper(text -> StringEscapeUtils.escapeXml10(TextLayout.printable(text)))
                .compile(Resources.text("junit.mustache"))
                .execute(Map.of(
                        "tests",
                        tests.size(),
                        "failures",
                        count.apply("failed"),
                        "skips",
                        count.apply("skipped"),
                        "warnings",
                        String.join(" ", verdicts.warnings()),
                        "cases",
                        tests));
    }

    private static Map<String, Object> test(String type, String name, String message, boolean failed, boolean skipped) {
        return Map.of("class", type, "name", name, "message", message, "failed", failed, "skipped", skipped);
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
