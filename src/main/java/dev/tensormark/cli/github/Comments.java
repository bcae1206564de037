package dev.tensormark.cli.github;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.tensormark.common.JsonFiles;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Function;
import org.apache.commons.codec.digest.DigestUtils;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.lang3.math.NumberUtils;
import org.jspecify.annotations.Nullable;

/** Keeps one comment of a pull request up to date, through GitHub's REST API. */
public final class Comments {
    private static final int MOST_PAGES = 100;
    private static final Duration TIMEOUT = Duration.ofSeconds(30);
    private static final Duration LONGEST_WAIT = Duration.ofMinutes(1);
    private static final int TOO_LONG = 422;

    private final HttpClient client =
            HttpClient.newBuilder().connectTimeout(TIMEOUT).build();
    private final ObjectMapper json = JsonFiles.mapper().build();
    private final String api;
    private final String issues;
    private final String token;
    private final int number;
    private @Nullable HttpResponse<String> self;

    public Comments(String api, String repository, int number, String token) {
        this.api = api;
        this.token = token;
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
        HttpResponse<String> reply = send(method, path, body + "\n" + mark);
        read(reply.statusCode() == TOO_LONG ? send(method, path, brief + "\n\n" + mark) : reply);
    }

    /** Anyone can copy the mark, so the author counts too. */
    private OptionalLong find(String mark) throws IOException {
        for (int page = 1; page <= MOST_PAGES; page++) {
            HttpResponse<String> reply = send("GET", issues + number + "/comments?per_page=100&page=" + page, null);
            for (JsonNode comment : read(reply)) {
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
        self = self == null ? send("GET", "/user", null) : self;
        return self.statusCode() == 200
                ? read(self).path("login").equals(author.path("login"))
                : author.path("type").asText().equals("Bot");
    }

    private HttpResponse<String> send(String method, String path, @Nullable String body) throws IOException {
        HttpRequest request = HttpRequest.newBuilder(URI.create(api + path))
                .timeout(TIMEOUT)
                .header("Authorization", "Bearer " + token)
                .header("Accept", "application/vnd.github+json")
                .header("Content-Type", "application/json")
                .header("X-GitHub-Api-Version", "2022-11-28")
                .method(
                        method,
                        body == null
                                ? HttpRequest.BodyPublishers.noBody()
                                : HttpRequest.BodyPublishers.ofString(json.writeValueAsString(Map.of("body", body))))
                .build();
        try {
            HttpResponse<String> reply = client.send(request, HttpResponse.BodyHandlers.ofString());
            Optional<Duration> wait = waitAskedFor(reply).filter(time -> time.compareTo(LONGEST_WAIT) <= 0);
            if (wait.isEmpty()) {
                return reply;
            }
            Thread.sleep(wait.get().toMillis());
            return client.send(request, HttpResponse.BodyHandlers.ofString());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IOException("It was interrupted.", e);
        } catch (IOException e) {
            throw new IOException(api + " did not answer: " + e + ".", e);
        }
    }

    private static Optional<Duration> waitAskedFor(HttpResponse<String> reply) {
        Function<String, Optional<Long>> header =
                name -> reply.headers().firstValue(name).map(NumberUtils::toLong);
        if (reply.statusCode() != 403 && reply.statusCode() != 429) {
            return Optional.empty();
        }
        return header.apply("retry-after")
                .or(() -> header.apply("x-ratelimit-remaining")
                        .filter(left -> left == 0)
                        .flatMap(none -> header.apply("x-ratelimit-reset"))
                        .map(reset -> reset - Instant.now().getEpochSecond() + 1))
                .map(seconds -> Duration.ofSeconds(Math.max(0, seconds)));
    }

    private JsonNode read(HttpResponse<String> reply) throws IOException {
        int status = reply.statusCode();
        if (status / 100 == 2) {
            return json.readTree(reply.body());
        }
        if (status == 429 || waitAskedFor(reply).isPresent()) {
            throw new IOException("GitHub's rate limit is used up. Run the job again later.");
        }
        throw new IOException(
                status == 403 || status == 404
                        ? "The token cannot write to the pull request. Give the job the permission pull-requests: write."
                        : "GitHub answered " + status + ": " + StringUtils.abbreviate(reply.body(), 200));
    }
}
