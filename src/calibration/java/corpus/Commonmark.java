package corpus;

import org.commonmark.node.Node;
import org.commonmark.parser.Parser;
import org.commonmark.renderer.html.HtmlRenderer;

/** Turns Markdown into HTML. */
public class Commonmark extends Dialled {
    private final Parser parser = Parser.builder().build();
    private final HtmlRenderer renderer = HtmlRenderer.builder().build();
    private String text;

    @Override
    int prepare() {
        Words words = new Words();
        text = Words.repeat(
                20,
                i -> "## " + words.sentence(3) + "\n\n" + words.sentence(20) + " *" + words.next() + "* ["
                        + words.next() + "](page" + i + ") `code`\n\n- " + words.sentence(5) + "\n- **" + words.next()
                        + "**\n\n");
        // A heading, a paragraph, and a list of two with its two tags.
        return 20 * 6;
    }

    @Override
    int work() {
        return lines(renderer.render(parser.parse(text)));
    }

    @Override
    int editedWork() {
        Node document = parser.parse(text);
        StringBuilder html = new StringBuilder();
        renderer.render(document, html);
        return lines(html.toString());
    }

    private static int lines(String html) {
        int lines = 0;
        for (int at = html.indexOf('\n'); at >= 0; at = html.indexOf('\n', at + 1)) {
            lines++;
        }
        return lines;
    }
}
