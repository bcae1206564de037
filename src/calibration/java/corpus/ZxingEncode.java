package corpus;

import com.google.zxing.WriterException;
import com.google.zxing.qrcode.decoder.ErrorCorrectionLevel;
import com.google.zxing.qrcode.encoder.Encoder;
import com.google.zxing.qrcode.encoder.QRCode;
import java.io.IOException;

/** Makes a QR code. */
public class ZxingEncode extends Dialled {
    private String text;

    @Override
    int prepare() {
        text = new Words().sentence(40).substring(0, 100);
        // The smallest code for 100 bytes at this level is version 6, which is 41 modules wide.
        return 41;
    }

    @Override
    int work() throws IOException {
        try {
            return Encoder.encode(text, ErrorCorrectionLevel.M).getMatrix().getWidth();
        } catch (WriterException e) {
            throw new IOException(e);
        }
    }

    @Override
    int editedWork() throws IOException {
        try {
            QRCode code = Encoder.encode(text, ErrorCorrectionLevel.M, null);
            return code.getMatrix().getHeight();
        } catch (WriterException e) {
            throw new IOException(e);
        }
    }
}
