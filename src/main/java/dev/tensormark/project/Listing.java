package dev.tensormark.project;

import dev.tensormark.common.UserPaths;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.apache.commons.lang3.ArrayUtils;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.lang3.Strings;

/** Kinds of files in a checkout and its submodules, as git lists them: relative, and with slashes. */
enum Listing {
    /** Tracked, or such as git would offer to add. */
    VISIBLE("--cached", "--others", "--exclude-standard"),
    /** A folder stands for all that it holds. */
    IGNORED("--others", "--ignored", "--exclude-standard", "--directory"),
    UNTRACKED("--others", "--exclude-standard"),
    IN_LFS("--cached", ":(attr:filter=lfs)");

    @SuppressWarnings("ImmutableEnumChecker") // It is never changed.
    private final String[] options;

    Listing(String... options) {
        this.options = options;
    }

    Set<String> in(Path checkout) {
        Set<String> paths = new TreeSet<>(here(checkout));
        for (String submodule : submodules(checkout).keySet()) {
            if (isRepository(checkout.resolve(UserPaths.parse("./" + submodule)))) {
                paths.remove(submodule);
                in(checkout.resolve(submodule)).forEach(path -> paths.add(submodule + "/" + path));
            }
        }
        return paths;
    }

    /** Without those of submodules. */
    List<String> here(Path checkout) {
        return Git.list(checkout, ArrayUtils.insert(0, options, "ls-files", "-z")).stream()
                .map(path -> Strings.CS.removeEnd(path, "/"))
                .distinct()
                .toList();
    }

    /** The commit of each submodule in the index, by its path, whether or not it is checked out. */
    static Map<String, String> submodules(Path checkout) {
        Map<String, String> found = new TreeMap<>();
        for (String line : Git.list(checkout, "ls-files", "-z", "--stage")) {
            if (line.startsWith("160000 ")) {
                found.put(StringUtils.substringAfter(line, '\t'), StringUtils.split(line)[1]);
            }
        }
        return found;
    }

    static boolean isRepository(Path folder) {
        return Files.exists(folder.resolve(".git"));
    }
}
