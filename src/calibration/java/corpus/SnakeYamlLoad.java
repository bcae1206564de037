package corpus;

import java.util.Map;
import org.openjdk.jmh.annotations.Warmup;
import org.yaml.snakeyaml.Yaml;

/** Loads a configuration. */
@Warmup(iterations = 5, time = 1)
public class SnakeYamlLoad extends Dialled {
    private final Yaml yaml = new Yaml();
    private String text;

    @Override
    int prepare() {
        Words words = new Words();
        text = Words.repeat(
                25,
                i -> "service" + i + ":\n  name: " + words.sentence(3) + "\n  port: " + (8000 + i) + "\n  tags: ["
                        + words.next() + ", " + words.next() + "]\n");
        return 25;
    }

    @Override
    int work() {
        return yaml.<Map<String, Object>>load(text).size();
    }

    @Override
    int editedWork() {
        Object loaded = yaml.load(text);
        return loaded instanceof Map<?, ?> services ? services.size() : 0;
    }
}
