package dev.tensormark.agent;

import com.sun.management.HotSpotDiagnosticMXBean;
import java.lang.management.ManagementFactory;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The HotSpot flags that steady a fork. A JVM refuses to start with one that it lacks. */
public final class JvmFlags {
    public static final String PRE_TOUCH = "AlwaysPreTouch";
    public static final String HUGE_PAGES = "UseTransparentHugePages";
    public static final String SCALING = "CompileThresholdScaling";

    private JvmFlags() {}

    /** Those that this JVM has. */
    public static List<String> present() {
        return Stream.of(PRE_TOUCH, HUGE_PAGES, SCALING)
                .filter(JvmFlags::exists)
                .collect(Collectors.toList());
    }

    private static boolean exists(String name) {
        try {
            return ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class)
                            .getVMOption(name)
                    != null;
        } catch (LinkageError | RuntimeException absent) {
            return false;
        }
    }
}
