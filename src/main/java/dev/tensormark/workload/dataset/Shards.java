package dev.tensormark.workload.dataset;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.tensormark.common.BadInputException;
import dev.tensormark.common.Digests;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;
import org.apache.commons.codec.digest.DigestUtils;

/**
 * The files that make one dataset, in the order of their rows: an Arrow or Parquet file, or a folder of either.
 *
 * @param schema the columns as they are stored
 */
record Shards(List<Path> files, Schema schema, long rows) {
    /**
     * Reads no column's data.
     *
     * @throws BadInputException if a file is missing, foreign or damaged, or the shards do not fit together
     */
    static Shards at(Path path) {
        List<Shards> each = (Files.isDirectory(path) ? filesIn(path) : List.of(path))
                .stream().map(Shards::ofFile).toList();
        Shards first = each.get(0);
        for (Shards other : each.subList(1, each.size())) {
            if (!other.schema.getFields().equals(first.schema.getFields())) {
                throw new BadInputException(other.files.get(0) + " has other columns than " + first.files.get(0)
                        + ". Give a folder with the shards of one dataset.");
            }
            if (anyEncoded(other.schema.getFields())) {
                throw new BadInputException(
                        "Each shard in " + path
                                + " has its own dictionary for a column. Give one shard, or save the dataset with num_shards=1.");
            }
        }
        return new Shards(
                each.stream().map(shard -> shard.files.get(0)).toList(),
                first.schema,
                each.stream().mapToLong(Shards::rows).sum());
    }

    String sha256() {
        String all = files.stream().map(Digests::sha256).collect(joining());
        return files.size() == 1 ? all : DigestUtils.sha256Hex(all);
    }

    private static Shards ofFile(Path file) {
        if (ParquetFile.is(file)) {
            try (ParquetFile parquet = new ParquetFile(file)) {
                return new Shards(List.of(file), parquet.schema(), parquet.rows());
            }
        }
        IpcIndex index = IpcIndex.read(file);
        return new Shards(List.of(file), index.schema(), index.rows());
    }

    /** What {@code save_to_disk} lists. Its folder may hold the caches of later maps too. */
    private static List<Path> filesIn(Path folder) {
        try {
            if (Files.exists(folder.resolve("dataset_dict.json"))) {
                List<String> splits = json(folder.resolve("dataset_dict.json"))
                        .path("splits")
                        .valueStream()
                        .map(JsonNode::asText)
                        .toList();
                if (splits.size() != 1) {
                    throw new BadInputException(
                            folder + " holds the splits " + String.join(", ", splits) + ". Give the folder of one.");
                }
                return listed(folder.resolve(splits.get(0)));
            }
            return listed(folder);
        } catch (IOException e) {
            throw new BadInputException(
                    "Cannot read the list of shards in " + folder + ". Copy or save the dataset again.");
        }
    }

    private static List<Path> listed(Path folder) throws IOException {
        List<Path> files;
        if (Files.exists(folder.resolve("state.json"))) {
            files = json(folder.resolve("state.json")).path("_data_files").findValuesAsText("filename").stream()
                    .map(folder::resolve)
                    .toList();
        } else {
            try (Stream<Path> children = Files.list(folder)) {
                files = children.filter(
                                file -> String.valueOf(file.getFileName()).matches("(?i)[^._].*\\.(parquet|arrow)"))
                        .sorted()
                        .toList();
            }
            // A Hub repository keeps every split in one folder, as in train-00000-of-00002.parquet.
            Set<String> splits = files.stream()
                    .map(file -> String.valueOf(file.getFileName()).replaceFirst("[-_.]?[0-9].*|\\.\\w+$", ""))
                    .collect(Collectors.toCollection(TreeSet::new));
            if (splits.size() > 1) {
                throw new BadInputException(folder + " holds more than one dataset: " + String.join(", ", splits)
                        + ". Give one file, or a folder with the shards of one.");
            }
        }
        if (files.isEmpty()) {
            throw new BadInputException(folder
                    + " is a folder with no Arrow or Parquet files. Give such a file, or a folder from save_to_disk.");
        }
        return files;
    }

    private static JsonNode json(Path file) throws IOException {
        return new ObjectMapper().readTree(file.toFile());
    }

    private static boolean anyEncoded(List<Field> fields) {
        return fields.stream().anyMatch(field -> field.getDictionary() != null || anyEncoded(field.getChildren()));
    }
}
