package dev.tensormark.common;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.OptionalLong;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.lang3.math.NumberUtils;

/** The limits that Linux puts on this process, as in a container. Each can stand on its own group or on one above it. */
public record ControlGroup(List<Path> processorGroups, List<Path> memoryGroups) {
    /** It has no limits where there are no control groups. */
    public static ControlGroup ofThisProcess() {
        return of(read(Path.of("/proc/self/cgroup")), Path.of("/sys/fs/cgroup"));
    }

    static ControlGroup of(String memberships, Path root) {
        return new ControlGroup(groups(memberships, root, "cpu"), groups(memberships, root, "memory"));
    }

    /** The quota, such as 1.5. */
    public OptionalDouble processors() {
        return processorGroups.stream()
                .map(group -> StringUtils.split(read(group.resolve("cpu.max"))
                        + read(group.resolve("cpu.cfs_quota_us"))
                        + read(group.resolve("cpu.cfs_period_us"))))
                .filter(words -> words.length == 2 && NumberUtils.toLong(words[0]) > 0)
                .mapToDouble(words -> NumberUtils.toDouble(words[0]) / NumberUtils.toDouble(words[1]))
                .min();
    }

    /** For how long the quota has held threads back, on all processors together, since some earlier moment. */
    double throttledSeconds() {
        return processorGroups.stream()
                .map(group -> read(group.resolve("cpu.stat")))
                .mapToDouble(stat -> entry(stat, "throttled_usec") / 1e6 + entry(stat, "throttled_time") / 1e9)
                .sum();
    }

    /** What the limit leaves. Cached files count as free, since the system drops them when it must. */
    public OptionalLong freeBytes() {
        return memoryGroups.stream()
                .flatMapToLong(group -> {
                    long limit = number(group, "memory.max") + number(group, "memory.limit_in_bytes");
                    long used = number(group, "memory.current") + number(group, "memory.usage_in_bytes");
                    String stat = read(group.resolve("memory.stat"));
                    String prefix = stat.contains("total_") ? "total_" : "";
                    long cached = entry(stat, prefix + "inactive_file") + entry(stat, prefix + "active_file");
                    return limit == 0
                            ? LongStream.empty()
                            : LongStream.of(Math.max(0, limit - Math.max(0, used - cached)));
                })
                .min();
    }

    /** Version 1 has a tree for each controller, and version 2 one for all. A container may see its own group as the top. */
    private static List<Path> groups(String memberships, Path root, String controller) {
        List<String[]> lines = memberships
                .lines()
                .map(line -> line.split(":", 3))
                .filter(parts -> parts.length == 3)
                .toList();
        return Stream.of(controller, "")
                .flatMap(name -> lines.stream()
                        .filter(parts -> List.of(parts[1].split(",")).contains(name))
                        .map(parts -> Map.entry(root.resolve(name), parts[2])))
                .limit(1)
                .flatMap(own -> Stream.iterate(
                        Path.of(own.getKey() + own.getValue()),
                        group -> group != null && group.startsWith(own.getKey()),
                        Path::getParent))
                .filter(Files::isDirectory)
                .toList();
    }

    private static long number(Path group, String file) {
        return NumberUtils.toLong(read(group.resolve(file)).strip());
    }

    private static long entry(String stat, String name) {
        return stat.lines()
                .filter(line -> line.startsWith(name + " "))
                .mapToLong(line -> NumberUtils.toLong(line.substring(name.length() + 1)))
                .sum();
    }

    private static String read(Path file) {
        try {
            return Files.exists(file) ? Files.readString(file) : "";
        } catch (IOException notForUs) {
            return "";
        }
    }
}
