package dev.tensormark.result;

import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Masks the values of JVM options that look secret. Their names stay, so that a reader sees what was set. */
public final class Secrets {
    public static final String MASK = "***";

    private static final String NAME =
            "(?i:[\\w.-]{0,200}?(?:passw|passphrase|pass(?![a-z])|pwd|secret|token(?!iz)|credential|auth|cookie|signature|key(?![a-z]))[\\w.-]{0,200})";
    private static final Pattern PROPERTY = Pattern.compile("(?s)^(-D" + NAME + "=).+");

    /** As in an agent's arguments or a database's address. */
    private static final Pattern WITHIN = Pattern.compile("(?<=[=,;&?:])(" + NAME + "=)[^,;&]+");

    /** A password in an address, and the tokens that services mark as theirs. */
    private static final Pattern BY_SHAPE = Pattern.compile(
            "(?<=://)[^/\\s]{1,500}(?=@)|\\b(?:gh[pousr]_|github_pat_|glpat-|hf_|sk-|xox[a-z]-|AKIA|eyJ)[\\w.-]{16,}");

    private static final Pattern OPTION =
            Pattern.compile("(?<![\\w-])-(?:D|javaagent:|agentlib:|agentpath:)[^\\s]*[^\\s,\\]]");

    private Secrets() {}

    /** One whole option, whose value may hold spaces. */
    public static String inOption(String option) {
        String masked = WITHIN.matcher(PROPERTY.matcher(option).replaceFirst("$1" + MASK))
                .replaceAll("$1" + MASK);
        return BY_SHAPE.matcher(masked).replaceAll(MASK);
    }

    public static List<String> inOptions(List<String> options) {
        return options.stream().map(Secrets::inOption).toList();
    }

    /** Text that may quote options, such as what a JVM printed. */
    public static String inText(String text) {
        return OPTION.matcher(text).replaceAll(option -> Matcher.quoteReplacement(inOption(option.group())));
    }

    static RunRecord maskedIn(RunRecord run) {
        return run.withCases(run.cases().stream()
                .map(one -> one.withJvmArgs(inOptions(one.settings().jvmArgs())))
                .toList());
    }
}
