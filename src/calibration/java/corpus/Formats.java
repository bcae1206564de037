package corpus;

import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;

/** One benchmark in which each value of a parameter leads into another library, found by its name. */
@State(Scope.Thread)
public class Formats {
    @Param({"Commonmark", "GsonRoundTrip", "CommonsCsv", "SnakeYamlLoad", "Bzip2"})
    String format;

    private Dialled reader;

    @Setup
    public void prepare() throws Exception {
        reader = Class.forName("corpus." + format)
                .asSubclass(Dialled.class)
                .getConstructor()
                .newInstance();
        reader.prepare();
    }

    @Benchmark
    public int read() throws Exception {
        return reader.work();
    }
}
