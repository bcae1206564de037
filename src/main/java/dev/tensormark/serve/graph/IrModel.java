package dev.tensormark.serve.graph;

import dev.tensormark.common.BadInputException;
import dev.tensormark.common.Values;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.DigestInputStream;
import java.security.MessageDigest;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.xml.XMLConstants;
import javax.xml.parsers.DocumentBuilder;
import javax.xml.parsers.DocumentBuilderFactory;
import javax.xml.parsers.ParserConfigurationException;
import org.apache.commons.codec.digest.DigestUtils;
import org.apache.commons.io.FilenameUtils;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.lang3.math.NumberUtils;
import org.jspecify.annotations.Nullable;
import org.w3c.dom.Element;
import org.w3c.dom.Node;
import org.xml.sax.SAXException;
import org.xml.sax.helpers.DefaultHandler;

/** Reads a model in OpenVINO's IR format: an XML file, with its weights in the .bin file of the same name. */
final class IrModel {
    private static final long MAX_BYTES = 256 << 20;
    private static final int MAX_DEPTH = 200;

    private IrModel() {}

    static ModelFile read(Path file) {
        MessageDigest digest = DigestUtils.getSha256Digest();
        Element net = parse(file, digest);
        List<Element> layers =
                children(net, "layers").flatMap(list -> children(list, "layer")).toList();
        List<Port> outputs = ofType(layers, "Result").map(IrModel::output).toList();
        if (!net.getTagName().equals("net") || outputs.isEmpty()) {
            throw damaged(file);
        }
        String weights = FilenameUtils.getBaseName(file.toString()) + ".bin";
        OptionalLong size = ofType(layers, "Const")
                .flatMap(layer -> children(layer, "data"))
                .mapToLong(data ->
                        NumberUtils.toLong(data.getAttribute("offset")) + NumberUtils.toLong(data.getAttribute("size")))
                .max();
        size.ifPresent(bytes -> ModelFile.addWeights(file, weights, bytes, digest));
        return new ModelFile(
                file,
                "OpenVINO IR, version " + net.getAttribute("version"),
                HexFormat.of().formatHex(digest.digest()),
                size.isPresent() ? List.of(weights) : List.of(),
                ofType(layers, "Parameter").map(layer -> input(file, layer)).toList(),
                outputs,
                ofType(layers, "FakeQuantize").findAny().isPresent() ? List.of("quantized") : List.of(),
                Map.of(),
                false,
                false,
                lineages(net, layers),
                0,
                false);
    }

    /** For each result, whether a random layer feeds it. */
    private static List<Lineage> lineages(Element net, List<Element> layers) {
        Map<String, List<Element>> edges = children(net, "edges")
                .flatMap(list -> children(list, "edge"))
                .collect(Collectors.groupingBy(edge -> edge.getAttribute("from-layer")));
        Deque<String> open = layers.stream()
                .filter(layer -> Lineage.isRandom(layer.getAttribute("type")))
                .map(layer -> layer.getAttribute("id"))
                .collect(Collectors.toCollection(ArrayDeque::new));
        Set<String> random = new HashSet<>();
        while (!open.isEmpty()) {
            String layer = open.pop();
            if (random.add(layer)) {
                edges.getOrDefault(layer, List.of()).forEach(edge -> open.push(edge.getAttribute("to-layer")));
            }
        }
        return ofType(layers, "Result")
                .map(layer -> new Lineage(random.contains(layer.getAttribute("id")), null))
                .toList();
    }

    private static Element parse(Path file, MessageDigest digest) {
        if (file.toFile().length() > MAX_BYTES) {
            throw ModelFile.refusal(
                    file, "is over the limit of 256 MiB for an IR's XML. Check that it is the right file.");
        }
        try (InputStream in = new DigestInputStream(Files.newInputStream(file), digest)) {
            DocumentBuilderFactory factory = DocumentBuilderFactory.newDefaultInstance();
            factory.setFeature(XMLConstants.FEATURE_SECURE_PROCESSING, true);
            factory.setFeature("http://apache.org/xml/features/disallow-doctype-decl", true);
            factory.setAttribute("jdk.xml.maxElementDepth", MAX_DEPTH);
            DocumentBuilder parser = factory.newDocumentBuilder();
            // The usual handler also prints each error.
            parser.setErrorHandler(new DefaultHandler());
            return parser.parse(in).getDocumentElement();
        } catch (IOException | SAXException | ParserConfigurationException e) {
            throw damaged(file);
        }
    }

    /** A size is a number, or else free: {@code ?}, -1 or a range. */
    private static Port input(Path file, Element layer) {
        Element data = children(layer, "data").findFirst().orElseThrow(() -> damaged(file));
        String shape = data.getAttribute("shape").strip();
        List<Port.Axis> axes =
                Stream.of(StringUtils.split(shape, ',')).map(IrModel::axis).toList();
        return port(layer, data.getAttribute("element_type"), shape.equals("...") ? null : axes);
    }

    private static Port output(Element layer) {
        Optional<Element> port = children(layer, "input")
                .flatMap(input -> children(input, "port"))
                .findFirst();
        String type =
                port.map(found -> Values.fold(found.getAttribute("precision"))).orElse("");
        return port(
                layer,
                type.replace("fp", "f").replace("bool", "boolean"),
                port.stream()
                        .flatMap(found -> children(found, "dim"))
                        .map(dim -> axis(dim.getTextContent()))
                        .toList());
    }

    private static Port port(Element layer, String typeName, @Nullable List<Port.Axis> axes) {
        ElementType type = ElementType.find(known -> known.inIr.equals(typeName));
        return new Port(layer.getAttribute("name"), type, type == null ? typeName : type.toString(), axes);
    }

    private static Port.Axis axis(String size) {
        return new Port.Axis(NumberUtils.toLong(size.strip()), "");
    }

    private static Stream<Element> ofType(List<Element> layers, String type) {
        return layers.stream().filter(layer -> layer.getAttribute("type").equals(type));
    }

    private static Stream<Element> children(Element parent, String tag) {
        return Stream.iterate(parent.getFirstChild(), Objects::nonNull, Node::getNextSibling)
                .filter(child ->
                        child instanceof Element element && element.getTagName().equals(tag))
                .map(Element.class::cast);
    }

    private static BadInputException damaged(Path file) {
        return ModelFile.refusal(file, "is truncated or is not an OpenVINO IR file. Copy or convert it again.");
    }
}
