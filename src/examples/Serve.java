import dev.tensormark.serve.Model;
import dev.tensormark.serve.Request;
import dev.tensormark.serve.Response;
import dev.tensormark.serve.SharedModel;
import dev.tensormark.serve.settings.Settings;
import java.nio.FloatBuffer;
import java.nio.file.Path;
import java.util.stream.IntStream;

/** Sends requests from several threads to the built-in mask model. It takes that model's file, or a settings.json for it. */
public final class Serve {

    private static final int REQUESTS = 100;

    /** One second of sound, as 63 frames of 257 frequency bins. */
    private static final int VALUES = 63 * 257;

    private Serve() {}

    public static void main(String[] args) {
        Path file = Path.of(args[0]);
        Model.Builder builder = args[0].endsWith(".json")
                ? Model.builderFrom(file)
                : Model.builder(file).batch(4);
        try (SharedModel model = builder.share()) {
            Settings settings = model.settings();
            System.out.println("Running on " + settings.engine() + " in " + settings.precision()
                    + ", in batches of up to " + settings.sizes().batch() + ".");
            long answered = IntStream.range(0, REQUESTS)
                    .parallel()
                    .mapToObj(camera -> maskOf(model, new float[VALUES]))
                    .filter(mask -> mask.remaining() == VALUES)
                    .count();
            System.out.println(answered + " of " + REQUESTS + " requests got a mask of " + VALUES + " values.");
        }
    }

    private static FloatBuffer maskOf(SharedModel model, float[] features) {
        Response response = model.run(new Request().with("features", features));
        return response.floats("mask");
    }
}
