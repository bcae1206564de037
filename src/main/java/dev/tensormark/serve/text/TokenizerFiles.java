package dev.tensormark.serve.text;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.tensormark.common.BadInputException;
import dev.tensormark.common.UserPaths;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.apache.commons.io.ByteOrderMark;
import org.apache.commons.io.input.BOMInputStream;
import org.apache.commons.lang3.StringUtils;

/** Finds the {@code tokenizer.json} that a user names, on this machine only. */
public final class TokenizerFiles {

    private static final String FILE_NAME = "tokenizer.json";
    private static final long MAX_BYTES = 256L << 20;

    private TokenizerFiles() {}

    /**
     * A model's own tokenizer.
     *
     * @throws BadInputException if the model has none beside it, or in the folder above as on the Hugging Face Hub
     */
    public static Path beside(Path model) {
        Path folder = requireNonNull(model.toAbsolutePath().getParent());
        Path file = model.resolveSibling(FILE_NAME);
        Path above = folder.resolveSibling(FILE_NAME);
        if (Files.isRegularFile(file)) {
            return file;
        }
        if (folder.endsWith("onnx") && Files.isRegularFile(above)) {
            return above;
        }
        throw new BadInputException("There is no " + FILE_NAME + " beside the model " + model
                + ". Put it there, or name it as in text:FILE:tokenizer=PATH.");
    }

    public static String read(Path file) {
        if (!Files.isRegularFile(file)) {
            throw new BadInputException(file + " does not exist. Give a model's " + FILE_NAME + ".");
        }
        try (BOMInputStream in = BOMInputStream.builder()
                .setPath(file)
                .setByteOrderMarks(ByteOrderMark.UTF_8, ByteOrderMark.UTF_16LE, ByteOrderMark.UTF_16BE)
                .get()) {
            if (Files.size(file) > MAX_BYTES) {
                throw new BadInputException(
                        file + " is over 256 MiB, the limit for a tokenizer. Give a model's " + FILE_NAME + ".");
            }
            Charset charset = in.hasBOM() ? Charset.forName(in.getBOMCharsetName()) : UTF_8;
            return charset.newDecoder()
                    .decode(ByteBuffer.wrap(in.readAllBytes()))
                    .toString();
        } catch (CharacterCodingException e) {
            throw new BadInputException(file + " is not UTF-8 text. Give a model's " + FILE_NAME + ".");
        } catch (IOException e) {
            throw new BadInputException("Cannot read " + file + ": " + e + ". Check its permissions.");
        }
    }

    /** Takes a file, its folder, or the name of a model in the Hugging Face cache. */
    public static Path locate(String name, Map<String, String> environment) {
        Path given = UserPaths.parse(name);
        Path file = Files.isDirectory(given) ? given.resolve(FILE_NAME) : given;
        if (Files.isRegularFile(file)) {
            return file;
        }
        String model = name.strip();
        if (!model.matches("\\w[\\w.-]*(/\\w[\\w.-]*)?") || model.endsWith(".json") || Files.isDirectory(given)) {
            throw new BadInputException(
                    file + " does not exist. Give a " + FILE_NAME + ", its folder, or a model's name.");
        }
        Path cache = cache(environment);
        return inCache(cache.resolve("models--" + model.replace("/", "--")))
                .orElseThrow(() -> new BadInputException(
                        "'" + model + "' is no file, and its " + FILE_NAME + " is not in the Hugging Face cache, "
                                + cache + ". Get it with: hf download " + model + " " + FILE_NAME));
    }

    private static Optional<Path> inCache(Path model) {
        try {
            String commit =
                    Files.readString(model.resolve("refs").resolve("main")).strip();
            return Optional.of(model.resolve("snapshots").resolve(commit).resolve(FILE_NAME))
                    .filter(Files::isRegularFile);
        } catch (IOException notCached) {
            return Optional.empty();
        }
    }

    /** The Hub's own order of settings. */
    private static Path cache(Map<String, String> environment) {
        Function<String, Optional<Path>> setting = name -> Optional.ofNullable(environment.get(name))
                .filter(StringUtils::isNotBlank)
                .map(UserPaths::parse);
        return setting.apply("HF_HUB_CACHE")
                .or(() -> setting.apply("HUGGINGFACE_HUB_CACHE"))
                .or(() -> setting.apply("HF_HOME").map(home -> home.resolve("hub")))
                .orElseGet(() -> setting.apply("XDG_CACHE_HOME")
                        .orElse(UserPaths.parse("~/.cache"))
                        .resolve("huggingface")
                        .resolve("hub"));
    }
}
