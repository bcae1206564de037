package dev.tensormark.project;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.StringReader;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javax.xml.XMLConstants;
import javax.xml.parsers.DocumentBuilder;
import javax.xml.parsers.DocumentBuilderFactory;
import javax.xml.parsers.ParserConfigurationException;
import javax.xml.transform.OutputKeys;
import javax.xml.transform.Transformer;
import javax.xml.transform.TransformerException;
import javax.xml.transform.TransformerFactory;
import javax.xml.transform.dom.DOMSource;
import javax.xml.transform.stream.StreamResult;
import org.apache.commons.lang3.StringUtils;
import org.w3c.dom.Element;
import org.w3c.dom.Node;
import org.w3c.dom.NodeList;
import org.xml.sax.InputSource;
import org.xml.sax.SAXException;
import org.xml.sax.helpers.DefaultHandler;

/** A Maven project file of a checkout, as it is written. */
record Pom(Path file, Element project) {
    private static final Coordinates BUILD_ORDER = new Coordinates("dev.tensormark", "tensormark-build-order", "1");

    /** With all properties put in. */
    record Coordinates(String group, String artifact, String version) {}

    /** Nothing for a file that is no XML, such as a template. */
    static Optional<Pom> read(Path file) {
        try {
            DocumentBuilderFactory factory = DocumentBuilderFactory.newDefaultInstance();
            factory.setAttribute(XMLConstants.ACCESS_EXTERNAL_DTD, "");
            DocumentBuilder parser = factory.newDocumentBuilder();
            parser.setErrorHandler(new DefaultHandler());
            // Maven knows HTML's entities, as in a developer's name. Only ASCII matters here, and all other bytes are
            // kept.
            String text = Files.readString(file, ISO_8859_1)
                    .replaceFirst("^[^<]+", "")
                    .replaceAll("&(?!amp;|lt;|gt;|quot;|apos;)\\w+;", "?");
            return Optional.of(new Pom(
                    file, parser.parse(new InputSource(new StringReader(text))).getDocumentElement()));
        } catch (IOException | ParserConfigurationException | SAXException unreadable) {
            return Optional.empty();
        }
    }

    Path folder() {
        return requireNonNull(file.getParent());
    }

    String group() {
        return StringUtils.defaultIfEmpty(text(project, "groupId"), text(project, "parent/groupId"));
    }

    String artifact() {
        return text(project, "artifactId");
    }

    String version() {
        return StringUtils.defaultIfEmpty(text(project, "version"), text(project, "parent/version"));
    }

    boolean isAggregator() {
        return text(project, "packaging").equals("pom");
    }

    List<Element> profiles() {
        return all(project, "profiles/profile");
    }

    /** The project files that the project itself, or one of its profiles, lists as modules. */
    List<Path> modulesOf(Element part) {
        return all(part, "modules/module").stream()
                .map(module -> folder().resolve(module.getTextContent().strip()).normalize())
                .map(path -> Files.isDirectory(path) ? path.resolve("pom.xml") : path)
                .toList();
    }

    /** Its parent, dependencies, imports and plugins, in any profile. What it only manages for others is left out. */
    List<Element> needs() {
        return Stream.concat(
                        inAnyProfile("parent", "dependencies/dependency", "build/plugins/plugin"),
                        inAnyProfile("dependencyManagement/dependencies/dependency")
                                .filter(managed -> text(managed, "scope").equals("import")))
                .toList();
    }

    List<Element> dependenciesOn(Pom library) {
        return needs().stream()
                .filter(need -> need.getTagName().equals("dependency")
                        && text(need, "artifactId").equals(library.artifact()))
                .toList();
    }

    /** What its plugins' settings name, in any profile: annotation processors, the plugins' own libraries, artifacts to unpack. */
    List<Element> tools() {
        return inAnyProfile("build/plugins/plugin", "build/pluginManagement/plugins/plugin")
                .flatMap(plugin -> {
                    NodeList names = plugin.getElementsByTagName("artifactId");
                    return IntStream.range(0, names.getLength())
                            .mapToObj(i -> (Element) names.item(i).getParentNode())
                            .filter(tool -> !tool.isSameNode(plugin)
                                    && !tool.getTagName().startsWith("exclu"));
                })
                .toList();
    }

    /** What Maven loads before it starts to build. */
    List<Element> extensions() {
        return Stream.concat(
                        all(project, "build/extensions/extension").stream(),
                        all(project, "build/plugins/plugin").stream()
                                .filter(plugin -> text(plugin, "extensions").equals("true")))
                .toList();
    }

    private Stream<Element> inAnyProfile(String... paths) {
        return Stream.concat(Stream.of(project), profiles().stream())
                .flatMap(part -> Stream.of(paths).flatMap(path -> all(part, path).stream()));
    }

    /** Rewrites the file so that it depends on this version of a library, whatever it named or inherited. */
    void pin(Pom library, Coordinates version) throws IOException {
        List<Element> declared = dependenciesOn(library);
        for (Element dependency :
                declared.isEmpty() ? List.of(append(child(project, "dependencies"), "dependency")) : declared) {
            name(dependency, version);
        }
        write();
    }

    /** Rewrites the file so that Maven builds these projects first. They become the libraries of a plugin that never runs, so no class path gains them. */
    void buildAfter(List<Coordinates> others) throws IOException {
        Element plugins = child(child(project, "build"), "plugins");
        all(plugins, "plugin").stream()
                .filter(earlier -> text(earlier, "artifactId").equals(BUILD_ORDER.artifact))
                .forEach(plugins::removeChild);
        Element plugin = append(plugins, "plugin");
        name(plugin, BUILD_ORDER);
        child(plugin, "inherited").setTextContent("false");
        others.forEach(other -> name(append(child(plugin, "dependencies"), "dependency"), other));
        write();
    }

    private static void name(Element element, Coordinates coordinates) {
        child(element, "groupId").setTextContent(coordinates.group);
        child(element, "artifactId").setTextContent(coordinates.artifact);
        child(element, "version").setTextContent(coordinates.version);
    }

    private void write() throws IOException {
        try {
            StringWriter text = new StringWriter();
            Transformer writer = TransformerFactory.newDefaultInstance().newTransformer();
            writer.setOutputProperty(OutputKeys.OMIT_XML_DECLARATION, "yes");
            writer.transform(new DOMSource(project), new StreamResult(text));
            Files.write(file, text.toString().getBytes(ISO_8859_1));
        } catch (TransformerException e) {
            throw new IOException(e);
        }
    }

    /** Empty if there is no such element. */
    static String text(Element from, String path) {
        return all(from, path).stream()
                .map(element -> element.getTextContent().strip())
                .findFirst()
                .orElse("");
    }

    private static List<Element> all(Element from, String path) {
        List<Element> found = List.of(from);
        for (String name : StringUtils.split(path, '/')) {
            found = found.stream()
                    .flatMap(parent -> Stream.iterate(parent.getFirstChild(), Objects::nonNull, Node::getNextSibling))
                    .filter(node ->
                            node instanceof Element && node.getNodeName().equals(name))
                    .map(Element.class::cast)
                    .toList();
        }
        return found;
    }

    private static Element child(Element parent, String name) {
        return all(parent, name).stream().findFirst().orElseGet(() -> append(parent, name));
    }

    private static Element append(Element parent, String name) {
        return (Element) parent.appendChild(parent.getOwnerDocument().createElement(name));
    }
}
