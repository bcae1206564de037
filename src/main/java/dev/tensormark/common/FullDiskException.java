package dev.tensormark.common;

import org.apache.commons.lang3.Strings;
import org.apache.commons.lang3.SystemUtils;

/** A full disk is no fault of the code under test, and nothing more can be learnt while it lasts. */
public final class FullDiskException extends BadInputException {
    private static final long serialVersionUID = 1L;

    private FullDiskException() {
        super("A disk is full. Make room in " + SystemUtils.JAVA_IO_TMPDIR
                + " and in your home folder, or name another temporary folder with java -Djava.io.tmpdir=FOLDER.");
    }

    /** For what a program printed as it failed. */
    public static void throwIfSaidIn(String printed) {
        if (Strings.CS.containsAny(
                printed, "No space left on device", "Disk quota exceeded", "not enough space on the disk")) {
            throw new FullDiskException();
        }
    }
}
