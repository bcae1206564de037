package dev.tensormark.report;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.tensormark.gate.StoredComparison;
import dev.tensormark.report.content.Chart;
import dev.tensormark.report.content.Document;
import dev.tensormark.report.content.Section;
import dev.tensormark.report.content.Table;
import dev.tensormark.report.content.TableBuilder;
import dev.tensormark.report.layout.Format;
import dev.tensormark.result.CaseId;
import dev.tensormark.result.CaseVerdict;
import dev.tensormark.result.Explanation;
import dev.tensormark.result.Results;
import dev.tensormark.result.Unchecked;
import dev.tensormark.result.Verdicts;
import dev.tensormark.testing.Browser;
import dev.tensormark.testing.JmhFiles;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.apache.commons.lang3.StringUtils;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.openqa.selenium.By;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.chrome.ChromeDriver;

class PageInBrowserTest {
    private static final String MARKUP = "</script><img src=x onerror=alert(1)>&amp;{{title}}";
    private static Browser browser;

    @TempDir
    Path folder;

    @BeforeAll
    static void start() {
        browser = new Browser();
    }

    @AfterAll
    static void stop() {
        if (browser != null) {
            browser.close();
        }
    }

    @AfterEach
    void thePageRanWithoutErrors() {
        assertThat(browser.complaints()).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({"1280,light,255", "375,dark,20"})
    void aRealRunHasEveryChartAndFitsTheScreen(int width, String scheme, int red) throws IOException {
        ChromeDriver page = open(
                Format.HTML.render(new RunDocument(List.of(Results.read(Path.of("results/reference"))))),
                width,
                scheme);
        assertThat(texts(page, "h2"))
                .containsExactly("Answers", "Inference", "Arrays", "Datasets", "Training", "Meters", "Environment");
        assertThat(page.findElements(By.cssSelector(".plot canvas")))
                .hasSizeGreaterThan(7)
                .hasSameSizeAs(texts(page, "figcaption"));
        assertThat((Long) page.executeScript("return document.documentElement.scrollWidth"))
                .isLessThanOrEqualTo(width);
        assertThat(page.findElement(By.tagName("body")).getCssValue("background-color"))
                .startsWith("rgba(" + red + ",");
    }

    @ParameterizedTest
    @ValueSource(ints = {1280, 375})
    void aHistoryBreaksItsLineAtAFailedRunAndFitsTheScreen(int width) throws IOException {
        for (int run = 1; run <= 8; run++) {
            Files.writeString(
                    folder.resolve("run" + run + ".csv"),
                    "Benchmark,Mode,Threads,Samples,Score,Score Error (99.9%),Unit\n"
                            + (run == 4 ? "" : "a.B.c,thrpt,4,5," + (run < 6 ? 40 : 20) + ",0.1,ops/us\n"));
        }

        ChromeDriver page = open(Format.HTML.render(new RunDocument(Results.readWithGaps(folder))), width, "light");

        assertThat(texts(page, "#shifts td")).contains("+100.0%");
        assertThat(texts(page, "#answers td")).contains("200 ns");
        page.executeScript("document.querySelector('.plot').scrollIntoView()");
        page.findElement(By.tagName("canvas"));
        assertThat(page.executeScript("""
const chart = Object.values(Chart.instances)[0];
return chart.getDatasetMeta(0).dataset.segments
    .filter(part => part.style.borderColor === 'transparent').flatMap(part => [part.start, part.end]).map(at => chart.data.datasets[0].data[at].x).join()
"""))
                .as("the runs between which the gap and the shift break the line")
                .isEqualTo("2,5");
        assertThat((Long) page.executeScript("return document.documentElement.scrollWidth"))
                .isLessThanOrEqualTo(width);
    }

    @Test
    void namesThatHoldMarkupStayText() throws IOException {
        Path results = JmhFiles.write(
                folder.resolve("jmh.json"),
                JmhFiles.sampled("a.<b>B.c", "'<i>':'" + MARKUP + "\\' onfocus=\\''", 20),
                JmhFiles.sampled("a.<b>B.c", "'<i>':'plain'", 30));
        for (String html : List.of(
                Format.HTML.render(new RunDocument(List.of(Results.read(results)))),
                new VerdictReport(StoredComparison.of(results, results, 0.05, null), false).toHtml())) {
            ChromeDriver page = open(html, 1280, "light");
            assertThat(page.findElements(By.cssSelector("img, b, i, [onfocus]")))
                    .isEmpty();
            assertThat(texts(page, "td")).anyMatch(cell -> cell.contains(MARKUP + "\" onfocus=\""));
            assertThat(page.findElements(By.tagName("canvas"))).isNotEmpty();
        }
    }

    @Test
    void twoThousandCasesSortAndFilterAndOnlyChartsNearTheScreenAreDrawn() throws IOException {
        Path results = JmhFiles.write(
                folder.resolve("jmh.json"),
                IntStream.rangeClosed(1, 2000)
                        .mapToObj(n -> JmhFiles.entry(
                                "a.B.c", "avgt", "'size':'n" + n + "x'", "ns/op", n, "'rawData':[[" + n + "]]"))
                        .toArray(String[]::new));
        ChromeDriver page = open(Format.HTML.render(new RunDocument(List.of(Results.read(results)))), 1280, "light");
        assertThat(page.findElements(By.tagName("canvas"))).hasSizeBetween(1, 12);

        WebElement byScore = page.findElement(By.xpath("//section[@id='benchmarks']//button[.='Score']"));
        byScore.click();
        byScore.click();
        assertThat(texts(page, "#benchmarks tbody tr:nth-child(-n+2) td:nth-child(3)"))
                .containsExactly("n2000x", "n1999x");
        page.findElement(By.cssSelector("#benchmarks input")).sendKeys("N77X avgt");
        assertThat(texts(page, "#benchmarks tbody tr:not([hidden]) td:nth-child(3)"))
                .containsExactly("n77x");
    }

    @Test
    void verdictsOnAPhoneKeepTheirNamesAndOneScaleAndSortAndFilterByValue() throws IOException {
        IntFunction<Path> side = slope -> {
            try {
                return JmhFiles.write(
                        folder.resolve(slope + ".json"),
                        IntStream.rangeClosed(1, 30)
                                .mapToObj(n -> {
                                    double score = 100 + slope * (n - 15);
                                    return JmhFiles.entry(
                                            "a.B.c",
                                            "avgt",
                                            "'size':'" + n + "0'",
                                            "ns/op",
                                            score,
                                            "'rawData':[[" + (score - 0.01) + "],[" + score + "],[" + (score + 0.01)
                                                    + "]]");
                                })
                                .toArray(String[]::new));
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        };
        ChromeDriver page = open(
                new VerdictReport(StoredComparison.of(side.apply(0), side.apply(2), 0.05, null), false).toHtml(),
                390,
                "light");

        assertThat(
                        page.executeScript(
                                "return new Set(Object.values(Chart.instances).map(c => c.scales.x.min + ' ' + c.scales.x.max)).size + '/' + Object.keys(Chart.instances).length"))
                .isEqualTo("1/2");
        assertThat(
                        page.executeScript(
                                "return [...document.querySelectorAll('.legend button')].every(b => b.getBoundingClientRect().right <= 390)"))
                .isEqualTo(true);
        assertThat(
                        page.executeScript(
                                "document.querySelector('.scroll').scrollLeft = 999; return document.querySelector('td.name').getBoundingClientRect().left >= 0"))
                .isEqualTo(true);
        page.executeScript("arguments[0].click()", page.findElement(By.xpath("//button[.='Confidence interval']")));
        assertThat(texts(page, "td.name"))
                .startsWith("B.c size=10", "B.c size=20")
                .endsWith("B.c size=300");
        page.findElement(By.tagName("input")).sendKeys("size=10");
        assertThat(texts(page, "tr:not([hidden]) td.name")).containsExactly("B.c size=10");
    }

    @Test
    void onAPhoneChangeIsInViewANumberStaysWholeAndUnitsSortTogether() throws IOException {
        List<CaseVerdict> cases = IntStream.range(0, 6)
                .mapToObj(i -> CaseVerdict.of(
                        new CaseId(
                                "a.AVeryLongNameOfABenchmarkClassIndeed.andAMethodWhoseNameGoesOn",
                                i < 3 ? "avgt" : "sample",
                                1,
                                Map.of("size", "10000" + i % 3)),
                        i == 5 ? CaseVerdict.Verdict.REGRESSED : CaseVerdict.Verdict.UNCHANGED,
                        CaseVerdict.Estimate.ofCosts(i + 1, i == 5 ? 60 : i + 1, i % 2 == 0 ? "ms/op" : "s/op")
                                .within(i == 5 ? 10 : 1, i == 0 ? 0.1 : 0.99, i == 5 ? 11 : 1.01, ""),
                        0.05,
                        List.of()))
                .toList();
        ChromeDriver page = open(
                new VerdictReport(
                                new Verdicts(
                                        1,
                                        "ab",
                                        "a",
                                        "b",
                                        null,
                                        List.of(),
                                        cases,
                                        List.of(),
                                        null,
                                        Unchecked.NOTHING,
                                        List.of()),
                                false)
                        .toHtml(),
                390,
                "dark");

        assertThat(page.findElement(By.xpath("//th[.='Change']")).getRect()).matches(box -> box.x + box.width <= 390);
        assertThat(page.executeScript("""
            const text = document.querySelector('td.name').childNodes, range = new Range(), last = text[text.length - 2];
            range.setStart(last, last.length - 6);
            range.setEnd(last, last.length);
            return [range.getClientRects().length, 'apart' in last.parentElement.dataset, Object.values(Chart.instances)[0].scales.x.type]
            """)).isEqualTo(List.of(1L, true, "logarithmic"));
        assertThat(texts(page, "figure .note"))
                .containsExactly("An arrow marks an interval that is cut off at the edge.");
        page.executeScript("arguments[0].click()", page.findElement(By.xpath("//button[.='Base']")));
        assertThat(texts(page, "td.name"))
                .map(name -> StringUtils.right(name, 1))
                .containsExactly("0", "1", "2", "0", "1", "2");
        WebElement filter = page.findElement(By.tagName("input"));
        filter.sendKeys("size=1000");
        assertThat(texts(page, "output")).containsExactly("6 of 6");
        filter.clear();
        filter.sendKeys("not slower");
        assertThat(texts(page, "output")).containsExactly("1 of 6");
    }

    @Test
    void thePinnedColumnNamesCountsThatTellRowsApartAndNoEmptyCell() throws IOException {
        Table settings = new TableBuilder<>("Settings", List.of("1 ", "2 ", "2 spinning=off"))
                .text("Engine", row -> "onnxruntime")
                .rightAligned("Threads", row -> row.substring(0, 1))
                .text("Options", row -> row.substring(2))
                .build();
        Document document = () -> List.of(Section.ofTable("Details", settings));

        assertThat(open(Format.HTML.render(document), 390, "light").findElements(By.cssSelector("td.name")))
                .extracting(cell -> cell.getDomAttribute("data-apart"))
                .containsExactly("Threads 1", "Threads 2", "Threads 2, Options spinning=off");
    }

    @Test
    void filesOfOneNameAreToldApartAndOneDotIsNoChart() throws IOException {
        List<Results> runs = new ArrayList<>();
        for (String build : List.of("build-9", "build-10")) {
            runs.add(Results.read(JmhFiles.write(
                    Files.createDirectory(folder.resolve(build)).resolve("r.json"),
                    JmhFiles.entry("a.B.c", "avgt", "", "ns/op", 1, "'rawData':[[1]]"))));
        }

        assertThat(open(Format.HTML.render(new RunDocument(runs)), 1280, "light")
                        .findElements(By.className("plot")))
                .singleElement()
                .satisfies(plot -> assertThat(plot.getDomAttribute("data-chart"))
                        .contains("\"build-9/r.json\",\"build-10/r.json\""));
    }

    @Test
    void aFlameGraphKeepsItsNamesAsTextAndZoomsToAFrame() throws IOException {
        CaseVerdict explained = new CaseVerdict(
                new CaseId("a.B.c", "avgt", 1, new TreeMap<>()),
                CaseVerdict.Verdict.REGRESSED,
                CaseVerdict.Estimate.NONE,
                0.05,
                List.of(),
                List.of(),
                Map.of(),
                List.of(),
                new Explanation(
                        List.of(new Explanation.Cause(MARKUP, 1, 2, "ms/op")),
                        List.of(new Explanation.Frame(0, "all", 1, 2), new Explanation.Frame(1, MARKUP, 0.1, 1))),
                false);
        ChromeDriver page = open(
                Format.HTML.render(() -> List.of(new Causes(List.of(explained), CaseId::shortName).section())),
                1280,
                "light");
        List<WebElement> frames = page.findElements(By.cssSelector(".flames button"));
        int whole = frames.get(0).getSize().getWidth();

        assertThat(texts(page, ".flames button")).containsExactly("all", MARKUP);
        assertThat(frames.get(1).getSize().getWidth()).isCloseTo(whole / 2, within(2));
        frames.get(1).click();
        assertThat(texts(page, "figure .note")).singleElement().asString().contains("zoom out");
        assertThat(frames.get(1).getSize().getWidth()).isCloseTo(whole, within(2));
    }

    @Test
    void aMarkBreaksAMeasuredLineButNotALimit() throws IOException {
        List<Chart.Point> points = List.of(new Chart.Point(0, 1), new Chart.Point(2, 1));
        Chart chart = new Chart(
                Chart.Kind.LINES,
                "Waits",
                Chart.Axis.linear("cameras"),
                Chart.Axis.linear("ms"),
                List.of(new Chart.Series("max", points), new Chart.Series("budget", "limit", points)),
                List.of(new Chart.Mark(1, "answer")),
                "");
        ChromeDriver page = open(
                Format.HTML.render(() -> List.of(Section.ofCharts("Answer", List.of(chart), List.of()))),
                1280,
                "light");
        page.findElement(By.tagName("canvas"));

        assertThat(page.executeScript("""
                        return Object.values(Chart.instances)[0].getSortedVisibleDatasetMetas()
                            .map(line => line.dataset.segments.some(part => part.style.borderColor === 'transparent'))
                        """)).isEqualTo(List.of(true, false));
    }

    private ChromeDriver open(String html, int width, String scheme) throws IOException {
        return browser.open(Files.writeString(Files.createTempFile(folder, "page", ".html"), html), width, scheme);
    }

    private static List<String> texts(ChromeDriver page, String selector) {
        return page.findElements(By.cssSelector(selector)).stream()
                .map(element -> element.getDomProperty("textContent"))
                .toList();
    }
}
