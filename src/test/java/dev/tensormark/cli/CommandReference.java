package dev.tensormark.cli;

import static java.util.stream.Collectors.joining;

import java.io.PrintWriter;
import java.io.Writer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;

/** Makes the manual's page of commands from their own help. An option that several commands share is described under the first. */
final class CommandReference {

    private static final List<String> FIRST = List.of("run", "capacity", "ab");

    private static final String INTRODUCTION = """
            # Commands

            This page is made from the commands' own help, which `COMMAND --help` prints. `benchmarks.jar` has every command, and
            `tensormark-gate.jar` has `ab`, `compare`, `bisect`, `replay` and `report`. [Running](running.md) lists the exit statuses.
            """;

    private final Map<String, String> commandByRow = new HashMap<>();

    private CommandReference() {}

    static String page() {
        CommandReference reference = new CommandReference();
        Map<String, CommandSpec> commands = commands();
        return Stream.concat(FIRST.stream(), commands.keySet().stream())
                .distinct()
                .map(name -> reference.section(name, commands.get(name)))
                .collect(joining("", INTRODUCTION, ""));
    }

    /** By the words that call them, such as {@code model inspect}. */
    static Map<String, CommandSpec> commands() {
        PrintWriter nowhere = new PrintWriter(Writer.nullWriter());
        Map<String, CommandSpec> found = new LinkedHashMap<>();
        CommandLine root =
                Commands.parser(Edition.find(), new Terminal(nowhere, nowhere), RepositorySettings.Proposal.NONE);
        root.getSubcommands().forEach((word, command) -> {
            if (command.getSubcommands().isEmpty()) {
                found.put(word, command.getCommandSpec());
            }
            new TreeMap<>(command.getSubcommands())
                    .forEach((second, inner) -> found.put(word + " " + second, inner.getCommandSpec()));
        });
        found.values()
                .removeIf(command -> command.usageMessage().hidden()
                        || command.parent().usageMessage().hidden());
        return found;
    }

    private String section(String name, CommandSpec command) {
        List<String> rows = new ArrayList<>();
        Map<String, List<String>> shared = new LinkedHashMap<>();
        for (ArgSpec argument : command.args()) {
            if (argument.hidden() || (argument instanceof OptionSpec option && option.usageHelp())) {
                continue;
            }
            String row = "| `" + usage(argument).replace("|", "\\|") + "` | " + prose(argument.description()) + " |\n";
            String first = commandByRow.computeIfAbsent(row, unseen -> name);
            if (first.equals(name)) {
                rows.add(row);
            } else {
                shared.computeIfAbsent(first, unseen -> new ArrayList<>())
                        .add("`"
                                + (argument instanceof OptionSpec option ? option.longestName() : argument.paramLabel())
                                + "`");
            }
        }
        StringBuilder text = new StringBuilder(
                "\n## `" + name + "`\n\n" + prose(command.usageMessage().description()) + "\n");
        if (!rows.isEmpty()) {
            text.append("\n| Argument | Effect |\n|---|---|\n").append(String.join("", rows));
        }
        shared.forEach((other, names) -> text.append(
                "\nAs for [`%s`](#%s): %s.\n".formatted(other, other.replace(' ', '-'), String.join(", ", names))));
        return text.toString();
    }

    private static String usage(ArgSpec argument) {
        if (argument instanceof OptionSpec option) {
            return option.names()[0] + (option.typeInfo().isBoolean() ? "" : " " + option.paramLabel());
        }
        return argument.paramLabel() + (argument.isMultiValue() ? "..." : "");
    }

    private static String prose(String[] description) {
        return String.join(" ", description).replace("%%", "%").replaceAll("[*|<]", "\\\\$0");
    }
}
