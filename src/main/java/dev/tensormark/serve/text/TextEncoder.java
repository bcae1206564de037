package dev.tensormark.serve.text;

import ai.djl.huggingface.tokenizers.jni.LibUtils;
import ai.djl.huggingface.tokenizers.jni.TokenizersLibrary;
import dev.tensormark.common.BadInputException;
import dev.tensormark.common.UnavailableException;
import dev.tensormark.serve.machine.NativeCode;
import java.nio.file.Path;
import java.util.concurrent.locks.StampedLock;
import org.apache.commons.lang3.exception.ExceptionUtils;

/** A Hugging Face tokenizer that does not pad and makes no network connection. It owns the native tokenizer; threads can share it. */
public final class TextEncoder implements AutoCloseable {
    private static final String LIBRARY_CLASS = "ai/djl/huggingface/tokenizers/jni/LibUtils.class";

    /** DJL's own class also builds every token's text and span, which takes half as long again. */
    private final TokenizersLibrary library;

    /** Closing waits for the texts that are being encoded, since freeing the tokenizer under them would crash the JVM. */
    private final StampedLock use = new StampedLock();

    private long handle;

    /** @param name of the tokenizer, for messages */
    public TextEncoder(String name, String json) {
        if (TextEncoder.class.getResource("/" + LIBRARY_CLASS) == null) {
            throw new UnavailableException(
                    "Texts need the tokenizers library. Add the dependency ai.djl.huggingface:tokenizers:0.36.0.");
        }
        Djl.keepOffline();
        try {
            LibUtils.checkStatus();
        } catch (RuntimeException | LinkageError e) {
            throw NativeCode.failure(
                    "The tokenizers library",
                    e,
                    "The tokenizers library did not load: " + ExceptionUtils.getRootCauseMessage(e));
        }
        library = TokenizersLibrary.LIB;
        try {
            handle = library.createTokenizerFromString(json);
        } catch (RuntimeException e) {
            throw new BadInputException(name + " is not a tokenizer that this version can read: " + e.getMessage()
                    + ". Give a model's whole tokenizer.json.");
        }
        library.disablePadding(handle);
        library.disableTruncation(handle);
    }

    /**
     * Reads a {@code tokenizer.json}.
     *
     * @param truncate whether a longer text is cut to {@code limit} tokens, keeping its special ones
     */
    public static TextEncoder open(Path file, boolean truncate, int limit) {
        TextEncoder encoder = new TextEncoder(file.toString(), TokenizerFiles.read(file));
        if (truncate) {
            encoder.library.setTruncation(encoder.handle, limit, "LONGEST_FIRST", 0);
        }
        return encoder;
    }

    public Tokens encode(String text) {
        long stamp = use.readLock();
        try {
            if (handle == 0) {
                throw new IllegalStateException("The tokenizer is closed.");
            }
            long encoding = library.encode(handle, text, true);
            try {
                return new Tokens(library.getTokenIds(encoding), library.getTypeIds(encoding));
            } finally {
                library.deleteEncoding(encoding);
            }
        } finally {
            use.unlockRead(stamp);
        }
    }

    @Override
    public void close() {
        long stamp = use.writeLock();
        try {
            if (handle != 0) {
                library.deleteTokenizer(handle);
                handle = 0;
            }
        } finally {
            use.unlockWrite(stamp);
        }
    }
}
