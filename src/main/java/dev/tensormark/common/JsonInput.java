package dev.tensormark.common;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.JsonMappingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.exc.MismatchedInputException;
import com.fasterxml.jackson.databind.exc.UnrecognizedPropertyException;
import com.fasterxml.jackson.databind.json.JsonMapper;
import java.io.IOException;
import java.io.Reader;
import java.lang.reflect.RecordComponent;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BiFunction;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.commons.io.IOUtils;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.lang3.exception.ExceptionUtils;

/**
 * A JSON file that a person wrote, to be bound to records. A refusal names the key and its line. An unknown key is refused,
 * since it is most often a typo.
 */
public final class JsonInput {
    private final Object file;
    private final ObjectMapper mapper;
    private final JsonNode root;
    private final Map<String, Integer> lines = new LinkedHashMap<>();

    /** A parameter's value, or a list of them. A list within that list stays in brackets, which is one way to write a shape. */
    public record ParamValues(List<String> values) {
        @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
        static ParamValues of(JsonNode given) {
            List<JsonNode> values = given.isArray() ? given.valueStream().toList() : List.of(given);
            if (values.isEmpty() || values.stream().anyMatch(JsonNode::isObject)) {
                throw new BadInputException("a parameter needs a value or a list of values.");
            }
            return new ParamValues(values.stream().map(JsonInput::text).toList());
        }
    }

    /** Reads the syntax. The mapper comes from {@link JsonFiles#mapper}, with the deserializers that the records need. */
    public JsonInput(Object file, Reader in, JsonMapper.Builder mapper) throws IOException {
        this.file = file;
        this.mapper = mapper.enable(
                        DeserializationFeature.FAIL_ON_TRAILING_TOKENS,
                        DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
                .build();
        String text = IOUtils.toString(in);
        root = this.mapper.readTree(text);
        try (JsonParser parser = this.mapper.createParser(text)) {
            while (parser.nextToken() != null) {
                lines.putIfAbsent(
                        parser.getParsingContext().pathAsPointer().toString(),
                        parser.currentTokenLocation().getLineNr());
            }
        }
    }

    /** A deserializer that is given the key and its value, and throws {@link BadInputException} for a wrong one. */
    public static <T> JsonDeserializer<T> reader(BiFunction<String, JsonNode, T> read) {
        return new JsonDeserializer<>() {
            @Override
            public T deserialize(JsonParser parser, DeserializationContext context) throws IOException {
                return read.apply(Objects.toString(parser.currentName(), "it"), context.readTree(parser));
            }
        };
    }

    /** A value as it was typed, so that a number may stand in quotes and a message can repeat what is wrong. */
    public static String text(JsonNode value) {
        return value.isValueNode() ? value.asText() : value.toString();
    }

    /** An absent key gives a null component. The version is checked first, since a newer file may have keys that we do not know. */
    public <T extends Record> T bind(Class<T> type, int newestVersion) throws IOException {
        if (!root.isObject()) {
            throw refusal("", mustBe(type));
        }
        if (root.has("formatVersion")) {
            int version = at(
                    "/formatVersion",
                    () -> Values.wholeNumber("it", text(root.get("formatVersion")), 1, Integer.MAX_VALUE));
            if (version > newestVersion) {
                throw refusal(
                        "/formatVersion", "this is newer than " + newestVersion + ". Run it with a newer Tensormark.");
            }
        }
        for (String pointer : lines.keySet()) {
            if (root.at(pointer).isNull() && !pointer.endsWith("/description")) {
                throw refusal(pointer, "it needs a value, not null.");
            }
        }
        try {
            return mapper.treeToValue(root, type);
        } catch (JsonMappingException e) {
            throw refusal(
                    e.getPath().stream()
                            .map(step -> "/" + requireNonNullElse(step.getFieldName(), step.getIndex()))
                            .collect(joining()),
                    problem(e));
        }
    }

    /** Runs a check of the value at a JSON pointer, and gives its {@link BadInputException} that value's line. */
    public <T> T at(String pointer, Supplier<T> check) {
        try {
            return check.get();
        } catch (BadInputException e) {
            throw refusal(pointer, String.valueOf(e.getMessage()));
        }
    }

    /** For the value at a JSON pointer. A key that is absent gets the line of the object that should hold it. */
    public UnreadableFileException refusal(String pointer, String problem) {
        String present = pointer;
        while (!present.isEmpty() && !lines.containsKey(present)) {
            present = StringUtils.substringBeforeLast(present, "/");
        }
        String key = pointer.replaceAll("/(\\d+)", "[$1]").replace('/', '.').replaceFirst("^\\.", ", ");
        return new UnreadableFileException(file, "line " + lines.getOrDefault(present, 1) + key + ": " + problem);
    }

    private static String problem(JsonMappingException failure) {
        if (failure instanceof UnrecognizedPropertyException unknown) {
            return Values.unknown("key", unknown.getPropertyName(), keys(unknown.getReferringClass()));
        }
        return failure instanceof MismatchedInputException mismatch
                ? mustBe(mismatch.getTargetType())
                : String.valueOf(ExceptionUtils.getRootCause(failure).getMessage());
    }

    private static String mustBe(Class<?> type) {
        if (type.isRecord()) {
            return "it must be a JSON object with keys from: " + String.join(", ", keys(type)) + ".";
        }
        return Map.class.isAssignableFrom(type)
                ? "it must be an object such as {\"batch\": [1, 14]}."
                : "it must be a list, in square brackets.";
    }

    private static List<String> keys(Class<?> type) {
        return Stream.of(type.getRecordComponents())
                .map(RecordComponent::getName)
                .toList();
    }
}
