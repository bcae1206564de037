package corpus;

import static java.nio.charset.StandardCharsets.UTF_8;

import net.jpountz.lz4.LZ4Factory;

/** Compresses text and restores it, in pure Java. */
public class Lz4 extends Dialled {
    private final LZ4Factory lz4 = LZ4Factory.safeInstance();
    private byte[] text;

    @Override
    int prepare() {
        text = new Words().sentence(4000).getBytes(UTF_8);
        return text.length;
    }

    @Override
    int work() {
        return lz4.safeDecompressor().decompress(lz4.fastCompressor().compress(text), text.length).length;
    }

    @Override
    int editedWork() {
        byte[] packed = lz4.fastCompressor().compress(text, 0, text.length);
        return lz4.safeDecompressor().decompress(packed, 0, packed.length, text.length).length;
    }
}
