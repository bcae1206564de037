package corpus;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import org.openjdk.jmh.annotations.Threads;

/** Two threads parse and print JSON with one mapper, as those of a server do. */
@Threads(2)
public class JacksonShared extends Dialled {
    private static final ObjectMapper MAPPER = new ObjectMapper();

    private String json;

    @Override
    int prepare() {
        Words words = new Words();
        json = "["
                + Words.repeat(
                        200,
                        i -> "{\"id\":" + i + ",\"name\":\"" + words.next() + "\",\"tags\":[\"" + words.sentence(4)
                                + "\",true]},")
                + "null]";
        return json.length();
    }

    @Override
    int work() throws IOException {
        return MAPPER.writeValueAsString(MAPPER.readTree(json)).length();
    }

    @Override
    int editedWork() throws IOException {
        JsonNode tree = MAPPER.readTree(json);
        return MAPPER.writer().writeValueAsString(tree).length();
    }
}
