package dev.tensormark.report.layout;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.samskivert.mustache.Mustache;
import dev.tensormark.common.Values;
import dev.tensormark.report.content.Chart;
import dev.tensormark.report.content.Section;
import dev.tensormark.report.content.TestSuite;
import java.io.IOException;
import java.io.StringReader;
import java.io.UncheckedIOException;
import java.util.Base64;
import java.util.List;
import org.apache.commons.codec.digest.DigestUtils;
import org.apache.commons.io.IOUtils;
import org.apache.commons.text.StringEscapeUtils;

/** The formats that a Mustache template lays out: JUnit XML, and a page that needs no other file. */
final class Templates {
    private static final String CHART_LIBRARY = "/META-INF/resources/webjars/chart.js/4.5.1/";
    /** Further charts are folded away. */
    private static final int CHARTS_SHOWN = 12;

    private Templates() {}

    /** Our own script or style, which must not be masked. */
    record Asset(String text) {}

    record Page(String title, Asset style, Asset script, Asset scriptDigest, List<Part> parts) {}

    record Part(String id, Section section, List<Chart> shown, List<Chart> folded, int foldedCount) {}

    static String junit(TestSuite tests) {
        return compiler()
                .withEscaper(StringEscapeUtils::escapeXml10)
                .compile(resource("junit.mustache"))
                .execute(tests);
    }

    static String page(String title, List<Section> sections) {
        String script = "/*\n" + resource(CHART_LIBRARY + "LICENSE.md") + "*/\n"
                + resource(CHART_LIBRARY + "dist/chart.umd.min.js").replaceAll("(?m)^//# sourceMappingURL=.*", "")
                + resource("page/tables.js") + resource("page/charts.js") + resource("page/flames.js");
        Page page = new Page(
                title,
                new Asset(resource("page/report.css")),
                new Asset(script),
                new Asset(Base64.getEncoder().encodeToString(DigestUtils.sha256(script))),
                sections.stream()
                        .map(Section::pruned)
                        .filter(section -> !section.isEmpty())
                        .map(Templates::part)
                        .toList());
        return compiler()
                .withLoader(name -> new StringReader(resource("page/" + name + ".mustache")))
                .compile(resource("page/report.mustache"))
                .execute(page);
    }

    private static Part part(Section section) {
        List<Chart> charts = section.charts();
        int shown = Math.min(CHARTS_SHOWN, charts.size());
        return new Part(
                Values.fold(section.title()).replace(' ', '-'),
                section,
                charts.subList(0, shown),
                charts.subList(shown, charts.size()),
                charts.size() - shown);
    }

    private static Mustache.Compiler compiler() {
        return Mustache.compiler().emptyStringIsFalse(true).zeroIsFalse(true).withFormatter(Templates::text);
    }

    /** Every value passes here before the template escapes it. A chart becomes the JSON that the script draws. */
    private static String text(Object value) {
        if (value instanceof Asset asset) {
            return asset.text;
        }
        if (value instanceof Chart chart) {
            return JsonLayout.line(chart);
        }
        return value instanceof String text ? TextLayout.printable(text) : value.toString();
    }

    /** With the line ends that a browser takes the script's digest of, however the file was checked out. */
    private static String resource(String name) {
        try {
            return IOUtils.toString(requireNonNull(Templates.class.getResource(name), name), UTF_8)
                    .replace("\r\n", "\n");
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
