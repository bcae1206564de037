package dev.tensormark.cli.github;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tensormark.common.BadInputException;
import dev.tensormark.gate.Acceptance;
import dev.tensormark.project.Commit;
import dev.tensormark.report.VerdictDocument;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What the pull requests behind a run accept, as values for {@code --accept}. One that cannot be read does not count, with a warning. */
public record Acceptances(Event event, Consumer<String> warnings) {
    private static final Pattern LABEL = Pattern.compile("(?i)benchmark-accept(?:\\s*:(.+))?");
    private static final Pattern QUEUED = Pattern.compile("/pr-(\\d+)-[0-9a-f]+$");

    /** Each costs a request. */
    private static final int MOST_PUSHED_COMMITS = 20;

    /** The base is the commit that the run compares with. */
    public List<String> since(String base) {
        try {
            if (event.pullRequest().isPresent()) {
                return inLabels(thisPullRequest());
            }
            List<String> all = new ArrayList<>();
            for (JsonNode pull : merged()) {
                all.addAll(inLabels(pull));
                all.addAll(inCommits(pull, base));
            }
            return all.stream().distinct().toList();
        } catch (IOException e) {
            warnings.accept("The pull request's labels cannot be read, so none accepts a change. " + e.getMessage());
            return List.of();
        }
    }

    /** A re-run replays the first event, so only a first attempt may fall back on the labels in it. */
    private JsonNode thisPullRequest() throws IOException {
        try {
            return get("pulls/" + event.pullRequest().orElseThrow());
        } catch (IOException e) {
            if (event.variable("GITHUB_RUN_ATTEMPT").equals("1")) {
                return event.payload().path("pull_request");
            }
            throw e;
        }
    }

    /** The one that a merge queue is trying, or those that a push has merged. Neither event has their labels. */
    private Collection<JsonNode> merged() throws IOException {
        Matcher queued =
                QUEUED.matcher(event.payload().at("/merge_group/head_ref").asText());
        if (queued.find()) {
            return List.of(get("pulls/" + queued.group(1)));
        }
        List<String> pushed = event.payload()
                .path("commits")
                .valueStream()
                .map(commit -> commit.path("id").asText())
                .toList();
        Map<Integer, JsonNode> pulls = new TreeMap<>();
        for (String commit : pushed.subList(Math.max(0, pushed.size() - MOST_PUSHED_COMMITS), pushed.size())) {
            get("commits/" + commit + "/pulls")
                    .valueStream()
                    .filter(pull -> pull.hasNonNull("merged_at")
                            && pushed.contains(pull.path("merge_commit_sha").asText()))
                    .forEach(pull -> pulls.put(pull.path("number").asInt(), pull));
        }
        return pulls.values();
    }

    private static List<String> inLabels(JsonNode pull) {
        return pull.path("labels")
                .valueStream()
                .map(label -> LABEL.matcher(label.path("name").asText().strip()))
                .filter(Matcher::matches)
                .map(label -> requireNonNullElse(label.group(1), ".").strip())
                .toList();
    }

    /** A squash can drop the messages of the pull request's own commits. */
    private List<String> inCommits(JsonNode pull, String base) {
        Optional<String> head = new JobCheckout(event)
                .fetched("refs/pull/" + pull.path("number").asInt() + "/head");
        if (head.isEmpty()) {
            warnings.accept("The commits of pull request " + pull.path("number")
                    + " cannot be fetched, so only the merged messages count.");
        }
        return head.stream()
                .flatMap(commit -> Commit.trailersSince(base, commit, VerdictDocument.TRAILER).stream())
                .filter(trailer -> trailer.isNew() && isWellFormed(trailer.value()))
                .map(Commit.Trailer::value)
                .toList();
    }

    /** The pull request's own run has warned of one that is not. */
    private static boolean isWellFormed(String text) {
        try {
            Acceptance.parse(text, "");
            return true;
        } catch (BadInputException e) {
            return false;
        }
    }

    private JsonNode get(String path) throws IOException {
        return event.api().get("/repos/" + event.variable("GITHUB_REPOSITORY") + "/" + path);
    }
}
