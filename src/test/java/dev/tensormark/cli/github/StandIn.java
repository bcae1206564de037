package dev.tensormark.cli.github;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** GitHub's API for pull request 7, on loopback, after its documented replies. */
final class StandIn implements AutoCloseable {
    final List<Map<String, Object>> comments = new CopyOnWriteArrayList<>();
    final List<String> requests = new CopyOnWriteArrayList<>();
    final List<String> gitCredentials = new CopyOnWriteArrayList<>();
    volatile List<String> labels = List.of();
    volatile String mergedAs = "";
    volatile boolean readOnly;
    volatile int longestBody = 65_536;
    volatile int limitedRequests;
    volatile Map<String, String> limitHeaders = Map.of("Retry-After", "0");

    private final ObjectMapper json = new ObjectMapper();
    private final HttpServer server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);

    StandIn() throws IOException {
        server.createContext("/", this::answer);
        server.start();
    }

    String url() {
        return "http://localhost:" + server.getAddress().getPort();
    }

    void add(String type, String body) {
        comments.add(new HashMap<>(
                Map.of("id", comments.size(), "body", body, "user", Map.of("type", type, "login", type))));
    }

    String body(int index) {
        return (String) comments.get(index).get("body");
    }

    private void answer(HttpExchange call) throws IOException {
        String request = call.getRequestMethod() + " " + call.getRequestURI();
        requests.add(request);
        Matcher page = Pattern.compile("GET /repos/o/r/issues/7/comments\\?per_page=100&page=(\\d+)")
                .matcher(request);
        Map<String, Object> pull = Map.of(
                "number",
                7,
                "merged_at",
                "2026-01-01T00:00:00Z",
                "merge_commit_sha",
                mergedAs,
                "labels",
                labels.stream().map(name -> Map.of("name", name)).toList());
        if (request.contains("/info/refs")) {
            gitCredentials.addAll(call.getRequestHeaders().getOrDefault("Authorization", List.of()));
            reply(call, 404, Map.of());
        } else if (!"Bearer token".equals(call.getRequestHeaders().getFirst("Authorization"))) {
            reply(call, 401, Map.of("message", "Bad credentials"));
        } else if (requests.size() <= limitedRequests) {
            limitHeaders.forEach(call.getResponseHeaders()::add);
            reply(call, 403, Map.of("message", "API rate limit exceeded"));
        } else if (request.equals("GET /repos/o/r/pulls/7")) {
            reply(call, 200, pull);
        } else if (request.matches("GET /repos/o/r/commits/\\w+/pulls")) {
            reply(call, 200, List.of(pull));
        } else if (page.matches()) {
            int end = 100 * Integer.parseInt(page.group(1));
            if (end < comments.size()) {
                call.getResponseHeaders().add("Link", "<" + url() + "/more>; rel=\"next\"");
            }
            reply(call, 200, comments.subList(end - 100, Math.min(end, comments.size())));
        } else if (readOnly || request.equals("GET /user")) {
            reply(call, 403, Map.of("message", "Resource not accessible by integration"));
        } else {
            write(
                    call,
                    request,
                    json.readTree(call.getRequestBody()).get("body").asText());
        }
    }

    private void write(HttpExchange call, String request, String body) throws IOException {
        if (body.length() > longestBody) {
            reply(call, 422, Map.of("message", "Validation Failed"));
        } else if (request.equals("POST /repos/o/r/issues/7/comments")) {
            add("Bot", body);
            reply(call, 201, Map.of());
        } else {
            comments.get(Integer.parseInt(request.replace("PATCH /repos/o/r/issues/comments/", "")))
                    .put("body", body);
            reply(call, 200, Map.of());
        }
    }

    private void reply(HttpExchange call, int status, Object body) throws IOException {
        call.sendResponseHeaders(status, 0);
        json.writeValue(call.getResponseBody(), body);
    }

    @Override
    public void close() {
        server.stop(0);
    }
}
