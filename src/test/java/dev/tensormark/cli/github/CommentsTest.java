package dev.tensormark.cli.github;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class CommentsTest {
    private final StandIn github = new StandIn();
    private final Comments comments = new Comments(new Api(github.url(), "token"), "o/r", 7);

    CommentsTest() throws IOException {}

    @AfterEach
    void stop() {
        github.close();
    }

    @Test
    void ourCommentIsFoundOnASecondPageAndNobodyElsesIsTouched() throws IOException {
        comments.keep("gate", "first", "");
        String copied = github.body(0);
        github.comments.clear();
        IntStream.range(0, 120).forEach(i -> github.add("User", copied));

        comments.keep("gate", "second", "");
        comments.keep("another gate", "other", "");
        comments.keep("gate", "third", "");

        assertThat(github.comments).hasSize(122);
        assertThat(github.body(0)).isEqualTo(copied);
        assertThat(github.body(120)).startsWith("third");
    }

    @Test
    void aBodyThatIsTooLongGivesWayToTheBriefOne() throws IOException {
        comments.keep("gate", "x".repeat(70_000), "brief");

        assertThat(github.body(0)).startsWith("brief");
    }

    @Test
    void aShortRateLimitIsWaitedOut() throws IOException {
        github.limitedRequests = 1;

        comments.keep("gate", "body", "");

        assertThat(github.comments).hasSize(1);
    }

    @Test
    void aLongRateLimitAndAReadOnlyTokenAreToldApart() {
        github.limitedRequests = 1;
        github.limitHeaders = Map.of("X-RateLimit-Remaining", "0", "X-RateLimit-Reset", "99999999999");
        github.readOnly = true;

        assertThatThrownBy(() -> comments.keep("gate", "body", "")).hasMessageContaining("rate limit");
        assertThatThrownBy(() -> comments.keep("gate", "body", "")).hasMessageContaining("pull-requests: write");
    }
}
