package dev.tensormark.model.compare;

import dev.tensormark.common.Shape;
import dev.tensormark.serve.graph.ModelFile;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * For each output of vectors, the least cosine between one of them and the reference's. A text's tokens are first made into its
 * embedding in both usual ways, as their mean and as the first token, unless the score names an axis.
 */
final class Cosine extends Scorer {
    private final NamedScore score;
    private final ModelFile model;
    private final List<Shape> inputs;
    private final List<Integer> answers;
    private final Map<Integer, Double> least = new TreeMap<>();

    Cosine(NamedScore score, ModelFile model, List<Shape> inputs, List<Integer> answers) {
        this.score = score;
        this.model = model;
        this.inputs = inputs;
        this.answers = answers;
    }

    @Override
    void add(Map<Integer, Pair> call) {
        call.forEach((output, pair) -> {
            if (answers.contains(output)
                    && pair.expected().isOneTensor()
                    && pair.expected().tensor().type().isFloating()) {
                boolean alike = pair.isAlike();
                Vectors.of(score, model.outputs().get(output), pair, inputs)
                        .ifPresent(vectors -> embeddings(pair, vectors)
                                .forEach(parts ->
                                        least.merge(output, alike ? cosine(pair, vectors, parts) : -1, Math::min)));
            }
        });
    }

    /** For each embedding, the vectors whose sum it is. */
    private Stream<int[]> embeddings(Pair pair, Vectors vectors) {
        List<Long> sizes = pair.expected().tensor().shape().sizes();
        int tokens = pair.hasTokens() && score.axis() == null && sizes.size() == 3
                ? sizes.get(1).intValue()
                : 1;
        return IntStream.range(0, vectors.count() / tokens)
                .mapToObj(text -> IntStream.range(text * tokens, (text + 1) * tokens)
                        .filter(vector -> !pair.hidden().test(vectors.at(vector, 0)))
                        .toArray())
                .filter(real -> real.length > 0)
                .flatMap(real -> real.length == 1 ? Stream.of(real) : Stream.of(real, new int[] {real[0]}));
    }

    private static double cosine(Pair pair, Vectors vectors, int[] parts) {
        double product = 0;
        double ofTheReference = 0;
        double ofTheModel = 0;
        for (int index = 0; index < vectors.length(); index++) {
            double wanted = 0;
            double found = 0;
            for (int vector : parts) {
                wanted += pair.expected().tensor().get(vectors.at(vector, index));
                found += pair.actual().tensor().get(vectors.at(vector, index));
            }
            // The same mask on both sides would outweigh all else.
            if (wanted != found || Math.abs(wanted) < NumberError.SENTINEL) {
                product += wanted * found;
                ofTheReference += wanted * wanted;
                ofTheModel += found * found;
            }
        }
        if (ofTheReference == 0 && ofTheModel == 0) {
            return 1;
        }
        double cosine = product / Math.sqrt(ofTheReference * ofTheModel);
        return Double.isNaN(cosine) ? 0 : Math.min(1, cosine);
    }

    @Override
    public Map<Integer, Double> scores() {
        return least;
    }
}
