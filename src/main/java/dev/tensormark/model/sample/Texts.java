package dev.tensormark.model.sample;

import static java.util.Objects.requireNonNull;

import dev.tensormark.common.BadInputException;
import dev.tensormark.common.TextFiles;
import dev.tensormark.serve.graph.Tensor;
import dev.tensormark.serve.input.Input;
import dev.tensormark.serve.input.InputPlan;
import dev.tensormark.serve.input.Recorded;
import dev.tensormark.serve.input.Row;
import dev.tensormark.serve.input.RowMaker;
import dev.tensormark.serve.input.Samples;
import dev.tensormark.serve.text.TextEncoder;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.IntSummaryStatistics;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A file with a text on each line, as a model takes it. A call is as long as its longest text. It reads the file when first asked. */
final class Texts {
    private static final long MAX_MEBIBYTES = 256;
    private static final long MAX_TOKENS = 10_000_000;

    private final Recorded source;
    private final InputPlan plan;
    private final RowMaker rows;
    private final Path tokenizer;
    private final int count;
    private @Nullable Content content;

    /** @param found how many texts the file has */
    private record Content(List<String> chosen, List<Row> rows, int found) {}

    Texts(Recorded source, InputPlan plan, Map<String, Long> tableRows) {
        this.source = source;
        this.plan = plan;
        rows = new RowMaker(plan, tableRows);
        tokenizer = requireNonNull(plan.settings().preparation().tokenizer());
        count = Recording.countFrom(source);
        if (!Files.isRegularFile(source.path())) {
            throw new BadInputException(
                    source.path()
                            + " is no file. Give one with a text on each line. After it, with a colon before each, can stand: tokenizer=PATH, truncate, count=N.");
        }
        for (Input input : plan.inputs()) {
            if (plan.batch() > 1 && input.batch().index() > 0) {
                throw new BadInputException("The first axis of the input '" + input.name()
                        + "' is not the batch, so texts cannot share a call. Use -p batch=1.");
            }
        }
        if (plan.batch() > 1 && !rows.canPad()) {
            throw new BadInputException(
                    "The model takes no mask, so texts of different lengths cannot share a call. Use -p batch=1.");
        }
    }

    List<String> chosen() {
        return content().chosen;
    }

    List<Path> files() {
        return List.of(source.path(), tokenizer);
    }

    /** For each input, the values of each call in turn. */
    List<List<Tensor>> makeTensors() {
        List<Row> all = content().rows;
        int batch = plan.batch();
        List<List<Tensor>> calls = IntStream.range(0, Samples.calls(all.size(), batch, false))
                .mapToObj(call -> stack(IntStream.range(0, batch)
                        .mapToObj(row -> all.get(Samples.at(call, row, all.size(), batch)))
                        .toList()))
                .toList();
        return IntStream.range(0, plan.inputs().size())
                .mapToObj(input -> calls.stream().map(call -> call.get(input)).toList())
                .toList();
    }

    private List<Tensor> stack(List<Row> batch) {
        int length = batch.stream().mapToInt(Row::length).max().orElseThrow();
        List<Tensor> call = plan.inputs().stream()
                .map(input -> Tensor.allocate(input.type(), input.shapeFor(batch.size(), length)))
                .toList();
        rows.stack(batch, call);
        return call;
    }

    String describe() {
        Content texts = content();
        IntSummaryStatistics tokens = texts.rows.stream().mapToInt(Row::length).summaryStatistics();
        return String.format(
                Locale.ROOT,
                "%d%s %s from %s, of %d to %d tokens and %.0f on average%s",
                tokens.getCount(),
                tokens.getCount() < texts.found ? " of the " + texts.found : "",
                texts.found == 1 ? "text" : "texts",
                source.path().getFileName(),
                tokens.getMin(),
                tokens.getMax(),
                tokens.getAverage(),
                plan.settings().preparation().truncate() ? ", cut at " + rows.maxLength() : "");
    }

    private Content content() {
        if (content == null) {
            content = read();
        }
        return content;
    }

    private Content read() {
        List<String> lines;
        try (BufferedReader in = TextFiles.open(source.path(), MAX_MEBIBYTES)) {
            lines = in.lines().toList();
        } catch (IOException | UncheckedIOException e) {
            throw new BadInputException("Cannot read " + source.path() + ": " + e + ". Check its permissions.");
        }
        List<Integer> filled = IntStream.range(0, lines.size())
                .filter(line -> !lines.get(line).isBlank())
                .boxed()
                .toList();
        if (filled.isEmpty()) {
            throw new BadInputException(source.path() + " holds no text. Give one on each line.");
        }
        List<Integer> chosen = Recording.spread(filled, count);
        List<Row> made = new ArrayList<>();
        long tokens = 0;
        try (TextEncoder encoder =
                TextEncoder.open(tokenizer, plan.settings().preparation().truncate(), rows.maxLength())) {
            for (int line : chosen) {
                made.add(row(lines.get(line), line, encoder));
                tokens += made.get(made.size() - 1).length();
                if (tokens > MAX_TOKENS) {
                    throw new BadInputException("The texts from " + source.path()
                            + " are over the limit of 10 million tokens. Give a smaller count.");
                }
            }
        }
        return new Content(chosen.stream().map(lines::get).toList(), made, filled.size());
    }

    private Row row(String text, int line, TextEncoder encoder) {
        try {
            return rows.of(text, encoder);
        } catch (BadInputException e) {
            throw new BadInputException(source.path() + ", line " + (line + 1) + ": " + e.getMessage());
        }
    }
}
