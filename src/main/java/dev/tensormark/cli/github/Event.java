package dev.tensormark.cli.github;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tensormark.common.BadInputException;
import dev.tensormark.common.JsonFiles;
import java.io.File;
import java.io.IOException;
import java.util.Map;
import java.util.OptionalInt;

/** What started a workflow, as the runner's variables and its event file say. */
public record Event(Map<String, String> variables, JsonNode payload) {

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

    public Api api() {
        return new Api(variable("GITHUB_API_URL"), variable("INPUT_TOKEN"));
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
}
