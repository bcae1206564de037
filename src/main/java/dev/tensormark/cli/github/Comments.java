package dev.tensormark.cli.github;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.net.http.HttpResponse;
import java.util.OptionalLong;
import org.apache.commons.codec.digest.DigestUtils;
import org.jspecify.annotations.Nullable;

/** Keeps one comment of a pull request up to date, through GitHub's REST API. */
public final class Comments {
    private static final int MOST_PAGES = 100;

    private static final int TOO_LONG = 422;

    private final Api api;
    private final String issues;

    private final int number;
    private @Nullable HttpResponse<String> self;

    public Comments(Api api, String repository, int number) {
        this.api = api;

        this.number = number;
        issues = "/repos/" + repository + "/issues/";
    }

    /**
     * Writes the body, or the brief one if GitHub finds that too long. The name tells this gate's comment from another's.
     *
     * @throws IOException with a sentence for the user
     */
    public void keep(String name, String body, String brief) throws IOException {
        String mark = "<!-- tensormark " + DigestUtils.sha256Hex(name).substring(0, 16) + " -->";
        OptionalLong earlier = find(mark);
        String method = earlier.isPresent() ? "PATCH" : "POST";
        String path = issues + (earlier.isPresent() ? "comments/" + earlier.getAsLong() : number + "/comments");
        HttpResponse<String> reply = api.send(method, path, body + "\n" + mark);
        api.read(reply.statusCode() == TOO_LONG ? api.send(method, path, brief + "\n\n" + mark) : reply);
    }

    /** Anyone can copy the mark, so the author counts too. */
    private OptionalLong find(String mark) throws IOException {
        for (int page = 1; page <= MOST_PAGES; page++) {
            HttpResponse<String> reply = api.send("GET", issues + number + "/comments?per_page=100&page=" + page, null);
            for (JsonNode comment : api.read(reply)) {
                if (comment.path("body").asText().strip().endsWith(mark) && isOurs(comment.path("user"))) {
                    return OptionalLong.of(comment.path("id").asLong());
                }
            }
            if (!reply.headers().firstValue("link").orElse("").contains("rel=\"next\"")) {
                break;
            }
        }
        return OptionalLong.empty();
    }

    /** A workflow's or an app's token belongs to a bot, and may not ask who it is. */
    private boolean isOurs(JsonNode author) throws IOException {
        self = self == null ? api.send("GET", "/user", null) : self;
        return self.statusCode() == 200
                ? api.read(self).path("login").equals(author.path("login"))
                : author.path("type").asText().equals("Bot");
    }
}
