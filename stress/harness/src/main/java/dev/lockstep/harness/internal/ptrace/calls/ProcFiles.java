package dev.lockstep.harness.internal.ptrace.calls;

import dev.lockstep.harness.Op;
import dev.lockstep.harness.internal.driver.Operation;
import dev.lockstep.harness.internal.driver.Operation.Flag;
import dev.lockstep.harness.internal.ptrace.kernel.RawFiles;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The files under {@code /proc}, some of which show the root or the other actors by another way. */
final class ProcFiles {
    /** A process's own folder, and what describes the machine. */
    private static final Pattern UNDERSTOOD = Pattern.compile(
            "/proc(/([0-9]+|sys|net|pressure|bus|driver|cpuinfo|meminfo"
                    + "|stat|vmstat|loadavg|version|version_signature|cmdline|filesystems|mounts|swaps|cgroups|devices"
                    + "|misc|modules|partitions|diskstats|zoneinfo|crypto|interrupts|config\\.gz)(/.*)?)?",
            Pattern.DOTALL);

    private static final Pattern MAPS = Pattern.compile("(/proc/[0-9]+)(/task/[0-9]+)?/(maps|smaps|numa_maps)");

    private final WatchedRoot root;
    private final RawFiles files;

    ProcFiles(WatchedRoot root, RawFiles files) {
        this.root = root;
        this.files = files;
    }

    static boolean holds(String raw) {
        return raw.startsWith("/proc/");
    }

    Handling open(String raw) {
        Matcher maps = MAPS.matcher(raw);
        if (maps.matches() && root.isNamedIn(files.read(maps.group(1) + "/maps"))) {
            return new Handling.Unmodelled("read the names of its mapped files, of which one is under the root");
        }
        if (raw.equals("/proc/uptime")) {
            return new Handling.Unmodelled("opened /proc/uptime, which shows the real time");
        }
        return UNDERSTOOD.matcher(raw).matches() || files.lstat(raw) == null
                ? Handling.PASS
                : new Handling.Unmodelled("opened " + RawFiles.text(raw) + ", which may show the other actors");
    }

    /** A link such as {@code fd/3} or {@code cwd} gives the name that its file has now. */
    Handling readLink(Call call, String raw) {
        String name = root.readLink(raw);
        return name == null || !root.watches(name)
                ? Handling.PASS
                : Handling.step(
                        call,
                        Operation.on(Op.ACCESS, RawFiles.text(name), Flag.NOFOLLOW, Flag.SINCE_VERSION_2)
                                .failingOnlyWith());
    }
}
