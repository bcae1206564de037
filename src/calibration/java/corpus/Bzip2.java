package corpus;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import org.apache.commons.compress.compressors.bzip2.BZip2CompressorInputStream;
import org.apache.commons.compress.compressors.bzip2.BZip2CompressorOutputStream;

/** Decompresses text, in pure Java. */
public class Bzip2 extends Dialled {
    private byte[] packed;

    @Override
    int prepare() throws IOException {
        byte[] text = new Words().sentence(1000).getBytes(UTF_8);
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (OutputStream out = new BZip2CompressorOutputStream(bytes, 1)) {
            out.write(text);
        }
        packed = bytes.toByteArray();
        return text.length;
    }

    @Override
    int work() throws IOException {
        try (InputStream in = new BZip2CompressorInputStream(new ByteArrayInputStream(packed))) {
            return in.readAllBytes().length;
        }
    }

    @Override
    int editedWork() throws IOException {
        byte[] text;
        try (InputStream in = open()) {
            text = in.readAllBytes();
        }
        return text.length;
    }

    private InputStream open() throws IOException {
        return new BZip2CompressorInputStream(new ByteArrayInputStream(packed), false);
    }
}
