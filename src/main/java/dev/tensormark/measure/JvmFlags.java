package dev.tensormark.measure;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.tensormark.common.Jvm;
import dev.tensormark.common.Program;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeoutException;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * What a JVM says of its own flags. An option has many spellings, and can come from a variable or a file, so only the JVM knows
 * which flags are set.
 *
 * @param values of every flag that it has; none if it is not HotSpot or does not start
 * @param chosen the flags that the user set, by whatever means
 */
public record JvmFlags(Map<String, String> values, Set<String> chosen) {
    public static final JvmFlags NONE = new JvmFlags(Map.of(), Set.of());

    private static final Pattern LINE = Pattern.compile("(?m)^\\s*\\w+ +(\\w+) +:?= ?(\\S*).*?(\\{[^{]*})\\s*$");
    private static final Pattern BY_THE_USER = Pattern.compile("command line|environment|config file|jimage");
    private static final Duration LIMIT = Duration.ofMinutes(1);
    private static final Map<Program, JvmFlags> KNOWN = new ConcurrentHashMap<>();

    /** Asks a JVM that is started as a fork would be. */
    public static JvmFlags of(Path java, List<String> options, Path folder, Map<String, String> variables) {
        // Properties and agents set no flag, and an agent may open a port or wait for a debugger.
        List<String> deciding = options.stream()
                .filter(option -> !option.matches("(?s)-(D|javaagent:|agentlib:|agentpath:|Xrun).*"))
                .toList();
        return KNOWN.computeIfAbsent(printing(java, deciding, folder, new HashMap<>(variables)), program -> {
            List<MatchResult> flags = run(program);
            Map<String, String> values = values(flags);
            Set<String> chosen = new HashSet<>();
            if (flags.stream().anyMatch(flag -> flag.group(3).equals("{default}"))) {
                flags.stream()
                        .filter(flag -> BY_THE_USER.matcher(flag.group(3)).find())
                        .forEach(flag -> chosen.add(flag.group(1)));
            } else if (!flags.isEmpty()) {
                // Java 8 does not say where a value came from, so it is compared with that of a JVM with no options.
                Map<String, @Nullable String> none = new HashMap<>();
                Jvm.OPTION_VARIABLES.forEach(name -> none.put(name, null));
                Map<String, String> usual = values(run(printing(java, List.of(), folder, none)));
                values.keySet().stream()
                        .filter(name -> !Objects.equals(values.get(name), usual.get(name)))
                        .forEach(chosen::add);
            }
            return new JvmFlags(values, chosen);
        });
    }

    boolean isOn(String flag) {
        return "true".equals(values.get(flag));
    }

    /** Whether the JVM has the flag, and the user set none of those that the pattern finds. */
    boolean isFree(String flag, Pattern related) {
        return values.containsKey(flag) && chosen.stream().noneMatch(related.asPredicate());
    }

    private static Program printing(
            Path java, List<String> options, Path folder, Map<String, @Nullable String> variables) {
        return new Program(new Jvm(java, options, "").printingFlags(), folder, LIMIT, variables);
    }

    private static List<MatchResult> run(Program program) {
        ByteArrayOutputStream printed = new ByteArrayOutputStream();
        try {
            program.succeeds(printed, printed);
            return LINE.matcher(printed.toString(ISO_8859_1)).results().toList();
        } catch (IOException | TimeoutException theForkWillSayWhy) {
            return List.of();
        }
    }

    private static Map<String, String> values(List<MatchResult> flags) {
        return flags.stream()
                .collect(Collectors.toMap(flag -> flag.group(1), flag -> flag.group(2), (first, again) -> first));
    }
}
