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
import java.util.function.Function;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.lang3.math.NumberUtils;
import org.jspecify.annotations.Nullable;

/** GitHub's REST API. A failure is an {@link IOException} with a sentence for the user. */
public final class Api {
    private static final Duration TIMEOUT = Duration.ofSeconds(30);
    private static final Duration LONGEST_WAIT = Duration.ofMinutes(1);

    private final HttpClient client =
            HttpClient.newBuilder().connectTimeout(TIMEOUT).build();
    private final ObjectMapper json = JsonFiles.mapper().build();
    private final String url;
    private final String token;

    public Api(String url, String token) {
        this.url = url;
        this.token = token;
    }

    JsonNode get(String path) throws IOException {
        if (token.isEmpty()) {
            throw new IOException("The action was given no token.");
        }
        return read(send("GET", path, null));
    }

    /** The body, if there is one, is that of a comment. */
    HttpResponse<String> send(String method, String path, @Nullable String body) throws IOException {
        HttpRequest request = HttpRequest.newBuilder(URI.create(url + path))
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
            throw new IOException(url + " did not answer: " + e + ".", e);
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

    JsonNode read(HttpResponse<String> reply) throws IOException {
        int status = reply.statusCode();
        if (status / 100 == 2) {
            return json.readTree(reply.body());
        }
        if (status == 429 || waitAskedFor(reply).isPresent()) {
            throw new IOException("GitHub's rate limit is used up. Run the job again later.");
        }
        throw new IOException(
                status == 403 || status == 404
                        ? "The token has no access to the pull request. Give the job the permission pull-requests: "
                                + (reply.request().method().equals("GET")
                                        ? "read, or write for the comment."
                                        : "write.")
                        : "GitHub answered " + status + ": " + StringUtils.abbreviate(reply.body(), 200));
    }
}
