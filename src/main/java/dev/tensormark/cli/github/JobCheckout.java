package dev.tensormark.cli.github;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tensormark.common.BadInputException;
import dev.tensormark.project.Git;
import dev.tensormark.project.LargeFiles;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.commons.lang3.ArrayUtils;

/** Fetches what the job's checkout lacks for a comparison. The token goes to git in a variable, and into no file. */
public record JobCheckout(Event event) {
    private static final String HEADER = "TENSORMARK_GIT_HEADER";

    /** Returns the hash of the commit that the checkout is to be held against. */
    public String complete() {
        // The messages of all the change's commits are needed, and a build may ask for the history and its tags.
        if (git("rev-parse", "--is-shallow-repository").equals(Optional.of("true"))) {
            if (git("rev-parse", "HEAD")
                    .flatMap(head -> online("fetch", "--quiet", "--tags", "--force", "--unshallow", "origin", head))
                    .isEmpty()) {
                throw new BadInputException(
                        "The checkout lacks its history, and it cannot be fetched. Give actions/checkout fetch-depth: 0.");
            }
            online("submodule", "--quiet", "foreach", "--recursive", "git fetch --quiet --unshallow || :");
        }
        String base = base().orElseThrow(
                        () -> new BadInputException(
                                "The base is not in the checkout, and cannot be fetched. Give actions/checkout fetch-depth: 0, or give this action a base."));
        // A partial clone fetches all of a commit's files when it is asked to compare them with none.
        if (git("config", "remote.origin.promisor").isPresent()) {
            String nothing = git("hash-object", "-t", "tree", "--stdin").orElseThrow();
            List.of(base, "HEAD")
                    .forEach(
                            commit -> online("diff", "--shortstat", "--no-ext-diff", "--no-textconv", nothing, commit));
        }
        fetchLargeFiles(base);
        return base;
    }

    private Optional<String> base() {
        String given = event.variable("INPUT_BASE");
        if (!given.isEmpty()) {
            return commit(given)
                    .or(() -> commit("origin/" + given))
                    .or(() -> fetched(given.replaceFirst("^origin/", "")));
        }
        if (event.pullRequest().isPresent()) {
            // By default the checkout is GitHub's merge of the branch into its base as that is now.
            return commit("HEAD^2")
                            .equals(Optional.of(
                                    event.payload().at("/pull_request/head/sha").asText()))
                    ? commit("HEAD^1")
                    : find(event.payload().at("/pull_request/base/sha").asText())
                            .flatMap(base -> git("merge-base", base, "HEAD"));
        }
        String before = event.payload()
                .at("/merge_group/base_sha")
                .asText(event.payload().path("before").asText());
        return before.matches("0*") ? commit("HEAD^1") : find(before);
    }

    /** A benchmark that read a pointer in place of its data would measure nothing on either side. */
    private void fetchLargeFiles(String base) {
        Path top = Git.top().orElseThrow();
        if (!LargeFiles.pointersIn(top).isEmpty()
                && (git("lfs", "install", "--local", "--skip-repo").isEmpty()
                        || online("lfs", "pull").isEmpty())) {
            throw new BadInputException(
                    "The checkout lacks its Git LFS content, and it cannot be fetched. Install git-lfs, and give actions/checkout lfs: true.");
        }
        // If this fails, ab refuses each file that differs and has only its pointer.
        if (git("grep", "--quiet", "filter=lfs", base, "--", ":(top,glob)**/.gitattributes")
                .isPresent()) {
            online("lfs", "fetch", "origin", base);
        }
    }

    private Optional<String> find(String hash) {
        return commit(hash).or(() -> fetched(hash));
    }

    /** The commit that the server has under this name. */
    Optional<String> fetched(String name) {
        return online("fetch", "--quiet", "--no-tags", "--end-of-options", "origin", name)
                .flatMap(done -> commit("FETCH_HEAD"));
    }

    private Optional<String> online(String... arguments) {
        String server = event.variable("GITHUB_SERVER_URL") + "/";
        String token = event.variable("INPUT_TOKEN");
        // The server refuses a second header, and the one that the checkout left may open more.
        if (token.isEmpty()
                || git("config", "--get-urlmatch", "http.extraheader", server).isPresent()) {
            return Git.runWith(Map.of("GIT_TERMINAL_PROMPT", "0"), arguments);
        }
        return Git.runWith(
                Map.of(
                        "GIT_TERMINAL_PROMPT",
                        "0",
                        HEADER,
                        "AUTHORIZATION: basic "
                                + Base64.getEncoder().encodeToString(("x-access-token:" + token).getBytes(UTF_8))),
                ArrayUtils.insert(0, arguments, "--config-env=http." + server + ".extraheader=" + HEADER));
    }

    private static Optional<String> commit(String ref) {
        return git("rev-parse", "--verify", "--quiet", "--end-of-options", ref + "^{commit}");
    }

    private static Optional<String> git(String... arguments) {
        return Git.run(arguments).map(String::strip);
    }
}
