package dev.tensormark.testing;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.File;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.logging.Level;
import java.util.logging.Logger;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.lang3.SystemUtils;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;
import org.openqa.selenium.logging.LogEntry;
import org.openqa.selenium.logging.LogType;

/** The system's own Chromium, headless. Selenium is given both programs, so it downloads nothing. */
public final class Browser implements AutoCloseable {
    private static final Logger DEVTOOLS_LOG = Logger.getLogger("org.openqa.selenium");

    private final ChromeDriver driver;

    /** Skips the test without Chromium, unless the build demands it. */
    public Browser() {
        Optional<File> chromium = onPath("chromium");
        Optional<File> chromedriver = onPath("chromedriver");
        assumeTrue(
                (chromium.isPresent() && chromedriver.isPresent())
                        || Boolean.getBoolean("tensormark.test.requireChromium"),
                "needs chromium and chromedriver on the PATH");
        // Only raw DevTools commands are used, so the lack of typed ones is no matter.
        DEVTOOLS_LOG.setLevel(Level.SEVERE);
        ChromeOptions options = new ChromeOptions()
                .setBinary(chromium.orElseThrow())
                .addArguments(
                        "--headless",
                        "--disable-gpu",
                        "--disable-quic",
                        "--disable-component-update",
                        "--disable-dev-shm-usage",
                        "--host-resolver-rules=MAP * ~NOTFOUND");
        if ("root".equals(SystemUtils.USER_NAME)) {
            options.addArguments("--no-sandbox");
        }
        driver = new ChromeDriver(
                new ChromeDriverService.Builder()
                        .usingDriverExecutable(chromedriver.orElseThrow())
                        .build(),
                options);
    }

    public ChromeDriver open(Path page, int width, String colourScheme) {
        driver.executeCdpCommand(
                "Emulation.setDeviceMetricsOverride",
                Map.of("width", width, "height", 16000, "deviceScaleFactor", 1, "mobile", false));
        driver.executeCdpCommand(
                "Emulation.setEmulatedMedia",
                Map.of("features", List.of(Map.of("name", "prefers-color-scheme", "value", colourScheme))));
        driver.get(page.toUri().toString());
        // Charts are drawn in the frame after they come into view.
        driver.executeAsyncScript("requestAnimationFrame(() => requestAnimationFrame(() => setTimeout(arguments[0])))");
        return driver;
    }

    /** Script errors, and loads that the page's policy refused. */
    public List<String> complaints() {
        return driver.manage().logs().get(LogType.BROWSER).getAll().stream()
                .map(LogEntry::getMessage)
                .toList();
    }

    @Override
    public void close() {
        driver.quit();
    }

    private static Optional<File> onPath(String program) {
        return Stream.of(StringUtils.split(System.getenv("PATH"), File.pathSeparator))
                .map(folder -> new File(folder, program))
                .filter(File::canExecute)
                .findFirst();
    }
}
