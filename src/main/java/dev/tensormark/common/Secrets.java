package dev.tensormark.common;

import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;

/**
 * Masks values that look secret. Their names stay, so that a reader sees what was set. A value that is surely secret is
 * remembered, and then masked wherever it turns up without its name, as in what a benchmark prints.
 */
public final class Secrets {
    public static final String MASK = "***";

    /** Enough in a JVM option, whose value a report can do without. */
    private static final String LOOSE_NAME =
            "(?i:[\\w.-]{0,200}?(?:passw|passphrase|pass(?![a-z])|pwd|secret|token(?!iz)|credential|auth|cookie|signature|key(?![a-z]))[\\w.-]{0,200})";

    /** Before {@code Pass}, these mean a pass over data. */
    private static final String NO_ACCOUNT =
            "(?i:render|compiler|num|first|second|last|single|multi|one|two|forward|backward|low|high|band|per|max|min)";

    /** How a name ends that surely holds a secret. Benchmarks have parameters such as {@code key}, {@code tokens} and {@code bypass}. */
    private static final String SURE_NAME = "(?:"
            + "(?i:pass[._-]?(?:w(?:or)?d|wrd|phrase|code)s?|psw(?:or)?d|(?<!old)pwd|secrets?|token|credentials?|authorization|cookie)"
            + "|(?i:[a-z0-9][._-](?:pass|pw|creds)|(?:db|store|key|user|admin|root|proxy)pass)|[A-Za-z0-9](?:(?<!"
            + NO_ACCOUNT + ")Pass|Pw|Creds)"
            + "|(?i:(?:api|access|private|secret|licen[cs]e|auth|account|master|signing|encryption|ssh|subscription)[._-]?keys?|accesssignature)"
            + ")(?:(?<!(?i:token))[._-]?(?i:\\d{1,2}|value|hash|text|string|b64|base64))?";

    private static final Pattern IS_SURE = Pattern.compile(".*" + SURE_NAME + "(_[A-Z]{1,10})?");
    private static final Pattern PROPERTY = Pattern.compile("(?s)^-D(" + LOOSE_NAME + ")=(.+)");
    /** As in an agent's arguments or a database's address. */
    private static final Pattern WITHIN = Pattern.compile("(?<=[=,;&?:])(" + LOOSE_NAME + ")=([^,;&]+)");

    /** Short names, and values with spaces, braces or quotes, which only a connection string's separators make plain. */
    private static final Pattern IN_A_CONNECTION_STRING = Pattern.compile(
            "((?<=[;&?])(?i:pass|pw)|(?<=; ?)\\w{0,40}" + SURE_NAME + "|" + SURE_NAME + "(?= ?=[^;=\\n]{1,200};))"
                    + " ?= ?(\\{(?:[^}\\n]|}}){1,200}}|'[^'\\n]*'|\"[^\"\\n]*\"|[^;\\n\"]{1,200}(?=;)|(?<![&?](?i:pass|pw)=)[^;=,\\n\"'|<]{1,200}$|[^\\s,;&'\"]+)");

    private static final Pattern OPTION =
            Pattern.compile("(?<![\\w-])-(?:D|javaagent:|agentlib:|agentpath:)[^\\s\"]*[^\\s\",\\]]");
    /** {@code NAME=VALUE} and {@code --NAME VALUE}, with or without quotes. */
    private static final Pattern ASSIGNED = Pattern.compile("(" + SURE_NAME
            + ")(?:=|(?<=(?:^|\\s)--[\\w-]{1,40}) (?!-))('[^'\\n]*'|\"[^\"\\n]*\"(?!\\w)|[^\\s,;&'\"]+)");
    /** A password in an address, a header or a curl command, and the tokens that services mark as theirs. */
    private static final Pattern BY_SHAPE = Pattern.compile(
            "(?<=://)[^/\\s]{1,500}(?=@)"
                    + "|(?<=\\bBearer |(?i:authorization: (?:basic|token) |private-token: |x-api-key: ))[\\w.~+/=-]{6,}"
                    + "|(?<=jdbc:oracle:(?:thin|oci):)[^/@\\s]{1,100}/[^@\\s]{1,200}(?=@)|(?<![^\\s=])[\\w.-]{1,100}:[^@\\s]{1,200}(?=@(?:tcp|unix)\\()"
                    + "|(?<=://)[^/\\s:@]{1,100}:(?!\\d*[/?#])[^\\s@]{1,200}(?=@)|(?<=(?i:password) = )[^\\s;]+"
                    + "|(?<= -u | --user )[^\\s:]{1,100}:\\S+"
                    + "|(?<=[?&](?:key|sig|signature)=)[^\\s&'\"]{8,}"
                    + "|(?<=(?i:password|secret|api_?key|token)\"\\s{0,2}:\\s{0,2}\")[^\"\\n]+|(?<=(?i:password|secret|api_?key): )\\S*\\d\\S*"
                    + "|\\b(?:gh[pousr]_|github_pat_|glpat-|xox[a-z]-|AKIA|eyJ)[\\w.-]{16,}|\\b(?:hf_|sk-)(?:\\w{1,8}-){0,2}[A-Za-z0-9]{20,}[\\w-]*");

    private static final Pattern PLAIN = Pattern.compile("true|false|\\d{1,4}|\\*\\*\\*.*");
    /** A shorter value, a plain word or a path could stand in any text by chance. */
    private static final Pattern WORTH_REMEMBERING =
            Pattern.compile("(?s)(?![*~]|/.*/|/\\w{1,11}$|[A-Za-z]:\\\\|[A-Za-z_]{1,11}$|\\d{1,7}$).{6,500}");

    private static final int MOST_REMEMBERED = 1000;
    private static final Set<String> REMEMBERED = new ConcurrentSkipListSet<>(
            Comparator.comparingInt((String value) -> -value.length()).thenComparing(value -> value));

    /** Texts in which no pattern found anything. A large report repeats its notes and units for every case, and the search is slow. */
    private static final Set<String> KNOWN_CLEAN = ConcurrentHashMap.newKeySet();

    private static final int MOST_KNOWN_CLEAN = 50_000;
    private static final int LONGEST_KNOWN_CLEAN = 500;

    private Secrets() {}

    /** Takes note of the secrets among options and named values, before they reach a program that may print them. */
    public static void learn(Collection<String> options, Map<String, String> values) {
        options.forEach(Secrets::inOption);
        values.forEach((name, value) -> {
            // That is the shell's working folder.
            if (!name.equals("PWD")) {
                inParameter(name, value);
            }
        });
    }

    /** One whole option, whose value may hold spaces. */
    public static String inOption(String option) {
        return byShape(values(ASSIGNED, values(WITHIN, values(IN_A_CONNECTION_STRING, values(PROPERTY, option)))));
    }

    public static List<String> inOptions(List<String> options) {
        return options.stream().map(Secrets::inOption).toList();
    }

    /** Any text, such as what a build or a JVM printed. */
    public static String inText(String text) {
        String masked = text;
        for (String known : REMEMBERED) {
            masked = masked.replace(known, MASK);
        }
        if (KNOWN_CLEAN.contains(masked)) {
            return masked;
        }
        String result = byShape(values(
                ASSIGNED,
                OPTION.matcher(values(IN_A_CONNECTION_STRING, masked))
                        .replaceAll(option -> Matcher.quoteReplacement(inOption(option.group())))));
        if (result.equals(masked) && masked.length() <= LONGEST_KNOWN_CLEAN) {
            // A table repeats the texts near it, so the newest are the ones worth keeping.
            if (KNOWN_CLEAN.size() >= MOST_KNOWN_CLEAN) {
                KNOWN_CLEAN.clear();
            }
            KNOWN_CLEAN.add(masked);
        }
        return result;
    }

    /** One value on its own. */
    public static String inParameter(String name, String value) {
        return !value.isEmpty()
                        && !PLAIN.matcher(value).matches()
                        && (IS_SURE.matcher(name).matches()
                                || (name.matches("(?i)pass|pw|auth") && value.matches(".*\\d.*")))
                ? remember(value)
                : inText(value);
    }

    /** The pattern's groups are a name and its value. */
    private static String values(Pattern pattern, String text) {
        return text.indexOf('=') < 0 && !text.contains("--")
                ? text
                : pattern.matcher(text).replaceAll(found -> {
                    String value = found.group(2);
                    boolean sure = IS_SURE.matcher(found.group(1)).matches()
                            || (found.group(1).matches("(?i).*(key|auth|pass)") && value.matches(".*\\d.*"));
                    // A size or a switch is no secret, and a comparison should see it change.
                    String masked = PLAIN.matcher(value).matches()
                            ? value
                            : sure ? remember(StringUtils.strip(value, "'\"")) : MASK;
                    return Matcher.quoteReplacement(text.substring(found.start(), found.start(2)) + masked);
                });
    }

    private static String byShape(String text) {
        return BY_SHAPE.matcher(text).replaceAll(found -> {
            String secret = found.group();
            remember(secret.contains(":") ? StringUtils.substringAfter(secret, ':') : secret);
            return MASK;
        });
    }

    private static String remember(String value) {
        if (WORTH_REMEMBERING.matcher(value).matches() && REMEMBERED.size() < MOST_REMEMBERED) {
            REMEMBERED.add(value);
        }
        return MASK;
    }
}
