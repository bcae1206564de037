package consumer.embedding;

import dev.langchain4j.model.embedding.EmbeddingModel;
import dev.tensormark.serve.Pooling;
import dev.tensormark.serve.SharedModel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Races services on all-MiniLM-L6-v2 against LangChain4j's in-process model. The sides take turns at the same texts, from text to
 * embedding. The arguments are a file with a text on each line, and a {@code settings.json} for each service.
 */
public final class EmbeddingRace {
    private static final int CALLERS = 8;
    private static final int ROUNDS = 9;
    private static final int LONE_REQUESTS = 200;

    /** An engine's threads spin for a while after a call, which would slow the next side. */
    private static final int REST_MILLIS = 300;

    private EmbeddingRace() {}

    private record Side(String name, Function<String, float[]> embed, double[] perSecond, double[] loneMillis) {
        Side(String name, Function<String, float[]> embed) {
            this(name, embed, new double[ROUNDS], new double[ROUNDS]);
        }
    }

    public static void main(String[] args) throws Exception {
        List<String> texts = Files.readAllLines(Path.of(args[0]));
        EmbeddingModel peer = MiniLm.inLangChain4j();
        List<Side> sides = new ArrayList<>(List.of(
                new Side("LangChain4j", text -> peer.embed(text).content().vector())));
        for (String settings : List.of(args).subList(1, args.length)) {
            SharedModel model = SharedModel.open(Path.of(settings));
            sides.add(new Side(settings, text -> model.embed(text, Pooling.MEAN)));
        }
        ExecutorService callers = Executors.newFixedThreadPool(CALLERS);
        // These answers also warm every side up.
        List<float[][]> answers =
                sides.stream().map(side -> embedAll(side, texts, callers)).toList();
        for (int round = 0; round < ROUNDS; round++) {
            for (int turn = 0; turn < sides.size(); turn++) {
                Side side = sides.get((round + turn) % sides.size());
                Thread.sleep(REST_MILLIS);
                long start = System.nanoTime();
                embedAll(side, texts, callers);
                side.perSecond[round] = texts.size() * 1e9 / (System.nanoTime() - start);
                side.loneMillis[round] = loneMillis(side, texts);
            }
        }
        callers.shutdown();
        for (Side side : sides) {
            float[][] own = answers.get(sides.indexOf(side));
            System.out.printf(
                    "%s: %.0f texts a second, %s; alone %.2f ms, %s; least cosine %.5f%n",
                    side.name,
                    median(side.perSecond),
                    ratio(side.perSecond, sides.get(0).perSecond),
                    median(side.loneMillis),
                    ratio(side.loneMillis, sides.get(0).loneMillis),
                    IntStream.range(0, own.length)
                            .mapToDouble(i -> MiniLm.cosine(own[i], answers.get(0)[i]))
                            .min()
                            .orElseThrow());
        }
    }

    private static float[][] embedAll(Side side, List<String> texts, ExecutorService callers) {
        float[][] vectors = new float[texts.size()][];
        AtomicInteger next = new AtomicInteger();
        Runnable caller = () -> {
            for (int i = next.getAndIncrement(); i < vectors.length; i = next.getAndIncrement()) {
                vectors[i] = side.embed.apply(texts.get(i));
            }
        };
        CompletableFuture.allOf(Stream.generate(() -> CompletableFuture.runAsync(caller, callers))
                        .limit(CALLERS)
                        .toArray(CompletableFuture<?>[]::new))
                .join();
        return vectors;
    }

    /** The median of requests that come one at a time. */
    private static double loneMillis(Side side, List<String> texts) {
        double[] millis = new double[LONE_REQUESTS];
        for (int i = 0; i < millis.length; i++) {
            long start = System.nanoTime();
            side.embed.apply(texts.get(i * texts.size() / millis.length));
            millis[i] = (System.nanoTime() - start) / 1e6;
        }
        return median(millis);
    }

    /** The median over the rounds, and their range. */
    private static String ratio(double[] own, double[] peers) {
        double[] ratios = IntStream.range(0, ROUNDS)
                .mapToDouble(i -> own[i] / peers[i])
                .sorted()
                .toArray();
        return String.format("%.2f times (%.2f to %.2f)", median(ratios), ratios[0], ratios[ROUNDS - 1]);
    }

    private static double median(double[] values) {
        return Arrays.stream(values).sorted().toArray()[values.length / 2];
    }
}
