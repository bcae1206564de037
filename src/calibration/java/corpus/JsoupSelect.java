package corpus;

import org.jsoup.Jsoup;
import org.jsoup.nodes.Document;

/** Parses a page and selects its links. */
public class JsoupSelect extends Dialled {
    private String page;

    @Override
    int prepare() {
        Words words = new Words();
        page = "<html><body>"
                + Words.repeat(
                        40,
                        i -> "<div class='row r" + i + "'><h2>" + words.sentence(3) + "</h2><p>" + words.sentence(15)
                                + " &amp; <a href='/p" + i + "'>" + words.next() + "</a><ul><li>" + words.next()
                                + "<li>" + words.next() + "</ul></div>");
        return 40;
    }

    @Override
    int work() {
        return Jsoup.parse(page).select("div.row a[href]").size();
    }

    @Override
    int editedWork() {
        return links(Jsoup.parse(page, ""));
    }

    private static int links(Document document) {
        return document.select("div.row a[href]").size();
    }
}
