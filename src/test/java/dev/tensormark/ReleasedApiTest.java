package dev.tensormark;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tensormark.testing.Signatures;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.SortedSet;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** The listed signatures were released. A line may be added to the list, but never changed or removed. */
class ReleasedApiTest {
    private static List<String> released;
    private static SortedSet<String> offered;

    @BeforeAll
    static void read() throws IOException {
        released = Files.readAllLines(Path.of("src/test/resources/released/signatures.txt"));
        offered = Signatures.offered();
    }

    @Test
    void noReleasedSignatureIsLost() {
        assertThat(released).hasSizeGreaterThan(800);
        assertThat(released.stream().filter(line -> !offered.contains(line))).isEmpty();
    }

    /** This also stops a new abstract method, which would break those who implement a released interface. */
    @Test
    void nothingIsOfferedByAccident() {
        assertThat(offered.stream().filter(line -> !released.contains(line)))
                .as("mark these @API(status = INTERNAL), or add them to signatures.txt to offer them for good")
                .isEmpty();
    }
}
