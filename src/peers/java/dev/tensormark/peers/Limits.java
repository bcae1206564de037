package dev.tensormark.peers;

import ai.djl.huggingface.tokenizers.jni.LibUtils;
import ai.djl.huggingface.tokenizers.jni.TokenizersLibrary;
import dev.tensormark.common.Team;
import dev.tensormark.serve.text.Djl;
import dev.tensormark.workload.array.ArrayWorkload;
import dev.tensormark.workload.dataset.Dataset;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.BiConsumer;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.lang3.concurrent.BasicThreadFactory;

/** The part of a workload that no port can avoid, as one more side of {@code side_by_side.py}. */
final class Limits {
    private Limits() {}

    /** Takes what {@link Turns} takes. */
    public static void main(String[] args) throws IOException {
        Map<String, String> params = Turns.params(args);
        int threads = Integer.parseInt(params.get("threads"));
        if (args[0].equals("array")) {
            Turns.serveGroups(copying(params, threads), () -> {});
            return;
        }
        Runnable work;
        if (args[0].equals("training")) {
            work = Products.of(params.get("task"), Integer.parseInt(params.get("epochs")), threads);
        } else if (params.get("method").equals("mapTokenize")) {
            work = tokenizing(Path.of(params.get("datasetFile")), Path.of(params.get("tokenizer")), threads);
        } else {
            work = reading(Path.of(params.get("datasetFile")), threads);
        }
        Turns.serve(work, () -> {});
    }

    /** Each thread copies its share of the bytes between blocks of its own, and waits for the others only after a group of calls. */
    private static IntConsumer copying(Map<String, String> params, int threads) {
        long values = Stream.of(params.get("shape").split("x"))
                .mapToLong(Long::parseLong)
                .reduce(Long.parseLong(params.get("batch")), Math::multiplyExact);
        Map<String, String> share =
                Map.of("src", "cpu", "dst", "cpu", "shape", String.valueOf(values / threads), "batch", "1");
        List<ArrayWorkload> copies = Stream.generate(() -> ArrayWorkload.copying(share))
                .limit(threads)
                .toList();
        Team team = new Team(threads);
        return times -> team.forEach(threads, thread -> Turns.repeat(copies.get(thread)::call, times));
    }

    /** The native library encodes strings that are in memory already, and nobody asks it for the result. */
    private static Runnable tokenizing(Path file, Path json, int threads) throws IOException {
        List<String> texts = new ArrayList<>();
        try (Dataset dataset = Dataset.open(file)) {
            dataset.filter(row -> texts.add((String) row.get("text")), new Dataset.Options(1000, 1, null))
                    .close();
        }
        Djl.keepOffline();
        LibUtils.checkStatus();
        TokenizersLibrary library = TokenizersLibrary.LIB;
        long tokenizer = library.createTokenizerFromString(Files.readString(json));
        library.disablePadding(tokenizer);
        library.disableTruncation(tokenizer);
        return inShares(
                texts.size(),
                threads,
                (from, to) -> texts.subList(from, to)
                        .forEach(text -> library.deleteEncoding(library.encode(tokenizer, text, true))));
    }

    /** Each byte of a file that is mapped already is copied once, into a small buffer. */
    private static Runnable reading(Path file, int threads) throws IOException {
        try (FileChannel channel = FileChannel.open(file)) {
            ByteBuffer bytes = channel.map(FileChannel.MapMode.READ_ONLY, 0, channel.size());
            return inShares(bytes.capacity(), threads, (from, to) -> {
                byte[] buffer = new byte[1 << 16];
                for (int at = from; at < to; at += buffer.length) {
                    bytes.get(at, buffer, 0, Math.min(buffer.length, to - at));
                }
                Turns.lastResult = buffer;
            });
        }
    }

    private static Runnable inShares(long size, int threads, BiConsumer<Integer, Integer> work) {
        ExecutorService pool = Executors.newFixedThreadPool(
                threads, BasicThreadFactory.builder().daemon(true).build());
        return () -> CompletableFuture.allOf(IntStream.range(0, threads)
                        .mapToObj(i -> CompletableFuture.runAsync(
                                () -> work.accept((int) (size * i / threads), (int) (size * (i + 1) / threads)), pool))
                        .toArray(CompletableFuture<?>[]::new))
                .join();
    }
}
