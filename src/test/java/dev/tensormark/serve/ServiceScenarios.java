package dev.tensormark.serve;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.FloatBuffer;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import oshi.SystemInfo;

/** What {@link ServiceTest} checks on each engine, in a JVM of its own. Takes a scenario, an engine, a model and a count. */
final class ServiceScenarios {
    private static final int CALLERS = 8;

    private ServiceScenarios() {}

    public static void main(String[] args) throws Exception {
        Path file = Path.of(args[2]);
        Model.Builder builder = Model.builder(file).engine(args[1]).threads(1);
        switch (args[0]) {
            case "texts" -> {
                builder.tokenizer(file.resolveSibling("tokenizer.json"))
                        .maxLength(40)
                        .batch(4)
                        .streams(2);
                lengthsChange(builder);
                eachCallerGetsItsOwnAnswer(builder);
                for (int round = 0; round < 20; round++) {
                    closesUnderLoad(builder, round);
                }
            }
            case "calls" -> callsLeaveMemoryFlat(builder.maxLength(128).batch(8), Integer.parseInt(args[3]));
            case "states" ->
                statesLeaveMemoryFlat(
                        builder.batch(2048).inputs("state=previous:state_out"), Integer.parseInt(args[3]));
            default -> throw new IllegalArgumentException(args[0]);
        }
    }

    private static void lengthsChange(Model.Builder builder) {
        try (Model model = builder.open()) {
            for (int length : new int[] {3, 40, 1, 3}) {
                model.resize(1, length);
                model.longInput("input_ids")
                        .put(LongStream.generate(() -> 2).limit(length).toArray());
                model.run();
                assertThat(model.outputShape("hidden")).containsExactly(1, length, 2);
                assertThat(model.floatOutput("hidden").get(0)).isEqualTo(2 + 2 * length);
                // The next size must not inherit this.
                model.longInput("attention_mask").put(0, 0);
            }
        }
    }

    private static void eachCallerGetsItsOwnAnswer(Model.Builder builder) throws Exception {
        try (SharedModel model = builder.share()) {
            onEveryCaller(random -> IntStream.range(0, 300).forEach(call -> ask(model, random, 40)));
        }
    }

    private static void closesUnderLoad(Model.Builder builder, int millis) throws Exception {
        SharedModel model = builder.share();
        CompletableFuture<?> closed = CompletableFuture.runAsync(
                model::close, CompletableFuture.delayedExecutor(millis, TimeUnit.MILLISECONDS));
        onEveryCaller(random -> assertThatThrownBy(() -> {
                    while (true) {
                        model.embed("a b c ".repeat(1 + random.nextInt(9)), Pooling.MEAN);
                    }
                })
                .isInstanceOf(IllegalStateException.class)
                .hasMessageContaining("closed"));
        closed.join();
        assertThat(Thread.getAllStackTraces().keySet())
                .noneMatch(thread -> thread.getName().equals("tensormark-stream"));
    }

    private static void callsLeaveMemoryFlat(Model.Builder builder, int count) throws Exception {
        try (SharedModel model = builder.share()) {
            onEveryCaller(random -> IntStream.range(0, count / 4 / CALLERS).forEach(call -> ask(model, random, 128)));
            long before = resident();
            onEveryCaller(random -> IntStream.range(0, count / CALLERS).forEach(call -> ask(model, random, 128)));
            report(resident() - before);
        }
    }

    /** Each state takes 16 KiB, so keeping 100,000 would take 1.6 GB. */
    private static void statesLeaveMemoryFlat(Model.Builder builder, int count) {
        try (Model model = builder.open()) {
            IntStream.range(0, count / 4).forEach(call -> model.run(model.newState()));
            long before = resident();
            IntStream.range(0, count).forEach(call -> model.run(model.newState()));
            report(resident() - before);
        }
    }

    private static void ask(SharedModel model, Random random, int longest) {
        long[] ids = random.longs(1 + random.nextInt(longest), 1, 9).toArray();
        Response response = model.run(new Request().with("input_ids", ids));
        FloatBuffer hidden = response.floats("hidden");
        if (response.shape("hidden")[1] != ids.length
                || hidden.get(0) != ids[0] + LongStream.of(ids).sum()
                || hidden.get(2 * ids.length - 1) != 1 + ids.length) {
            throw new AssertionError("A wrong answer to " + Arrays.toString(ids));
        }
    }

    private static void onEveryCaller(Consumer<Random> work) throws Exception {
        ExecutorService callers = Executors.newFixedThreadPool(CALLERS);
        try {
            CompletableFuture.allOf(IntStream.range(0, CALLERS)
                            .mapToObj(seed -> CompletableFuture.runAsync(() -> work.accept(new Random(seed)), callers))
                            .toArray(CompletableFuture<?>[]::new))
                    .get();
        } finally {
            callers.shutdown();
        }
    }

    private static void report(long growth) {
        System.out.printf("resident growth %d KiB%n", growth >> 10);
        assertThat(growth).isLessThan(16 << 20);
    }

    private static long resident() {
        return new SystemInfo().getOperatingSystem().getCurrentProcess().getResidentSetSize();
    }
}
