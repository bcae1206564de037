package dev.tensormark.cli.github;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tensormark.common.BadInputException;
import dev.tensormark.common.JsonFiles;
import dev.tensormark.project.Git;
import java.io.File;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What started a workflow, as the runner's variables and its event file say. */
public record Event(Map<String, String> variables, JsonNode payload) {
    private static final Pattern LABEL = Pattern.compile("(?i)benchmark-accept(?:\\s*:(.+))?");

    public static Event of(Map<String, String> variables) throws IOException {
        String file = variables.get("GITHUB_EVENT_PATH");
        if (file == null) {
            throw new BadInputException(
                    "This command is a step of the GitHub Action, and needs its variables. Use ab.");
        }
        return new Event(variables, JsonFiles.mapper().build().readTree(new File(file)));
    }

    public String variable(String name) {
        return variables.getOrDefault(name, "").strip();
    }

    public OptionalInt pullRequest() {
        JsonNode number = payload.at("/pull_request/number");
        return number.isInt() ? OptionalInt.of(number.asInt()) : OptionalInt.empty();
    }

    /** A fork that was deleted has no name, and counts as one. */
    public boolean isFromAFork() {
        return pullRequest().isPresent()
                && !payload.at("/pull_request/head/repo/full_name").asText().equals(variable("GITHUB_REPOSITORY"));
    }

    /** GitHub gives a fork's code a read-only token under {@code pull_request} alone. The other events can hand it one that writes. */
    public void checkSafe() {
        String name = variable("GITHUB_EVENT_NAME");
        if (!List.of("pull_request", "merge_group", "push", "workflow_dispatch", "schedule")
                .contains(name)) {
            throw new BadInputException("The gate runs the code under test, and under " + name
                    + " that could be a fork's, with a token that can write. Use pull_request.");
        }
    }

    /** For {@code --accept}. */
    public List<String> acceptances() {
        return payload.at("/pull_request/labels")
                .valueStream()
                .map(label -> LABEL.matcher(label.path("name").asText().strip()))
                .filter(Matcher::matches)
                .map(label -> requireNonNullElse(label.group(1), ".").strip())
                .toList();
    }

    /** The hash of the commit that the checkout is to be held against. */
    public String base() {
        if (git("rev-parse", "--is-shallow-repository").equals(Optional.of("true"))) {
            // The messages of all the change's commits are needed, and a build may ask for the history.
            if (git("rev-parse", "HEAD")
                    .flatMap(head -> git("fetch", "--quiet", "--no-tags", "--unshallow", "origin", head))
                    .isEmpty()) {
                throw new BadInputException("The checkout lacks its history. Give actions/checkout fetch-depth: 0.");
            }
        }
        Optional<String> found;
        if (!variable("INPUT_BASE").isEmpty()) {
            found = commit(variable("INPUT_BASE")).or(() -> commit("origin/" + variable("INPUT_BASE")));
        } else if (pullRequest().isPresent()) {
            // By default the checkout is GitHub's merge of the branch into its base as that is now.
            found = commit("HEAD^2")
                            .equals(Optional.of(
                                    payload.at("/pull_request/head/sha").asText()))
                    ? commit("HEAD^1")
                    : commit(payload.at("/pull_request/base/sha").asText())
                            .flatMap(base -> git("merge-base", base, "HEAD"));
        } else {
            String before = payload.at("/merge_group/base_sha")
                    .asText(payload.path("before").asText());
            found = commit(before.matches("0*") ? "HEAD^1" : before);
        }
        return found.orElseThrow(() -> new BadInputException(
                "The base is not in the checkout. Give actions/checkout fetch-depth: 0, or give this action a base."));
    }

    private static Optional<String> commit(String ref) {
        return git("rev-parse", "--verify", "--quiet", "--end-of-options", ref + "^{commit}");
    }

    private static Optional<String> git(String... arguments) {
        return Git.run(arguments).map(String::strip);
    }
}
