package dev.lockstep.harness.internal.jvm;

import com.sun.jna.Native;
import java.io.File;
import java.net.URISyntaxException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Where a worker finds a program's classes. Those of a {@link URLClassLoader} go to a warm worker as an overlay, which
 * is how a mutant's classes reach it.
 *
 * @param base the worker's own class path
 * @param overlayId tells one loader from another, since the same directory may hold other classes next time
 * @param loader loads the program's results
 */
record ClassPaths(List<String> base, List<String> overlay, long overlayId, ClassLoader loader) {
    private static final Map<ClassLoader, Long> IDS = Collections.synchronizedMap(new WeakHashMap<>());
    private static final AtomicLong NEXT_ID = new AtomicLong();

    /** Takes the loaders of all classes in a program, of which the innermost sees the rest. */
    static ClassPaths of(Set<ClassLoader> loaders) {
        ClassLoader harness = ClassPaths.class.getClassLoader();
        ClassLoader innermost = Stream.concat(Stream.of(harness), loaders.stream())
                .max(Comparator.comparingInt(each -> lineage(each).size()))
                .orElseThrow();
        List<ClassLoader> shared = lineage(harness);
        List<String> overlay = entries(lineage(innermost).stream().filter(each -> !shared.contains(each)));
        // The worker and its programs must agree on the harness's classes, and JNA leaks with each loader.
        List<String> pinned = Stream.of(ClassPaths.class, Native.class, Nullable.class)
                .map(type -> file(type.getProtectionDomain().getCodeSource().getLocation()))
                .toList();
        overlay.removeAll(pinned);

        Set<String> base = new LinkedHashSet<>(entries(shared.stream()));
        for (String entry : System.getProperty("java.class.path").split(File.pathSeparator, -1)) {
            if (!entry.isEmpty()) {
                base.add(Path.of(entry).toAbsolutePath().normalize().toString());
            }
        }
        overlay.forEach(base::remove);
        base.addAll(pinned);
        long id = IDS.computeIfAbsent(innermost, unused -> NEXT_ID.incrementAndGet());
        return new ClassPaths(List.copyOf(base), overlay, id, innermost);
    }

    private static List<ClassLoader> lineage(ClassLoader loader) {
        return Stream.iterate(loader, Objects::nonNull, ClassLoader::getParent).toList();
    }

    private static List<String> entries(Stream<ClassLoader> loaders) {
        return loaders.flatMap(
                        loader -> loader instanceof URLClassLoader urls ? Stream.of(urls.getURLs()) : Stream.empty())
                .map(ClassPaths::file)
                .collect(Collectors.toCollection(ArrayList::new));
    }

    private static String file(URL url) {
        try {
            return Path.of(url.toURI()).normalize().toString();
        } catch (URISyntaxException e) {
            throw new IllegalArgumentException("A worker cannot load classes from " + url, e);
        }
    }
}
