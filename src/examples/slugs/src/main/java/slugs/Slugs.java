package slugs;

import java.util.Locale;
import java.util.regex.Pattern;

/** Turns a title into a part of an address. */
public final class Slugs {

    private static final Pattern GAP = Pattern.compile("[^a-z0-9]+");

    private Slugs() {}

    public static String of(String title) {
        return GAP.matcher(title.toLowerCase(Locale.ROOT)).replaceAll("-");
    }
}
