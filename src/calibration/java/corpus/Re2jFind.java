package corpus;

import com.google.re2j.Matcher;
import com.google.re2j.Pattern;

/** Finds mail addresses in prose. */
public class Re2jFind extends Dialled {
    private static final Pattern ADDRESS = Pattern.compile("(\\w+)@(\\w+)\\.(org|com)");

    private String text;

    @Override
    int prepare() {
        Words words = new Words();
        text = Words.repeat(40, i -> words.sentence(8) + " " + words.next() + "@" + words.next() + ".org ");
        return 40;
    }

    @Override
    int work() {
        int found = 0;
        for (Matcher matcher = ADDRESS.matcher(text); matcher.find(); ) {
            found++;
        }
        return found;
    }

    @Override
    int editedWork() {
        return count(ADDRESS.matcher(text));
    }

    private static int count(Matcher matcher) {
        int found = 0;
        while (matcher.find()) {
            found++;
        }
        return found;
    }
}
