package corpus;

import com.google.gson.Gson;
import java.util.List;
import org.openjdk.jmh.annotations.Warmup;

/** Binds JSON to objects and writes it again. */
@Warmup(iterations = 5, time = 1)
public class GsonRoundTrip extends Dialled {
    private final Gson gson = new Gson();
    private String json;

    record Item(int id, String name, double price, List<String> tags) {}

    @Override
    int prepare() {
        Words words = new Words();
        json = "["
                + Words.repeat(
                        100,
                        i -> (i == 0 ? "" : ",") + "{\"id\":" + i + ",\"name\":\"" + words.sentence(3) + "\",\"price\":"
                                + i + ".25,\"tags\":[\"" + words.next() + "\",\"" + words.next() + "\"]}")
                + "]";
        return json.length();
    }

    @Override
    int work() {
        return gson.toJson(gson.fromJson(json, Item[].class)).length();
    }

    @Override
    int editedWork() {
        Item[] items = read();
        return gson.toJson(items, Item[].class).length();
    }

    private Item[] read() {
        return gson.fromJson(json, Item[].class);
    }
}
