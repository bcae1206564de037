package dev.tensormark.report;

import static java.util.stream.Collectors.joining;

import dev.tensormark.report.content.TestSuite;
import dev.tensormark.result.CaseId;
import dev.tensormark.result.CaseVerdict;
import dev.tensormark.result.Changes;
import dev.tensormark.result.Strictness;
import dev.tensormark.result.Verdicts;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;

/** Verdicts as tests, for JUnit XML. What keeps the gate from passing is a failure, and what else is undecided is skipped. */
final class VerdictTestSuite {

    private VerdictTestSuite() {}

    static TestSuite of(Verdicts verdicts, Strictness strictness) {
        List<TestSuite.Entry> entries = new ArrayList<>();
        for (CaseVerdict verdict : verdicts.cases()) {
            boolean failed = verdict.fails() || strictness.holdsBack(verdict);
            String message = Stream.concat(
                            Stream.of((Changes.verdict(verdict) + " " + Changes.withInterval(verdict)).strip() + "."),
                            VerdictTables.remarks(verdict))
                    .collect(joining(" "));
            entries.add(entry(
                    verdict.id(), message, failed, !failed && verdict.verdict() == CaseVerdict.Verdict.INCONCLUSIVE));
        }
        verdicts.notMeasured()
                .forEach(id -> entries.add(entry(id, "Not affected: it runs nothing that changed.", false, true)));
        Stream.ofNullable(verdicts.selected())
                .flatMap(selected -> selected.notTimed().stream())
                .forEach(id -> entries.add(entry(id, "Not judged: other cases cover the same changes.", false, true)));
        for (String sentence : verdicts.unchecked().all()) {
            boolean failed = strictness.binding(verdicts.unchecked()).contains(sentence);
            entries.add(new TestSuite.Entry("Not checked", sentence, sentence, failed, !failed));
        }
        return new TestSuite(entries, String.join(" ", verdicts.warnings()));
    }

    /** It is named by the whole id, so that a case keeps its name in a CI server's history when others come and go. */
    private static TestSuite.Entry entry(CaseId id, String message, boolean failed, boolean skipped) {
        String name = id.method() + " " + id.mode() + (id.threads() > 1 ? " " + id.threads() + " threads " : " ")
                + StringUtils.join(id.params().entrySet(), ' ');
        return new TestSuite.Entry(id.className(), name.strip(), message, failed, skipped);
    }
}
