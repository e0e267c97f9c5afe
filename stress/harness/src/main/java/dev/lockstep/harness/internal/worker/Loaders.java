package dev.lockstep.harness.internal.worker;

import static java.util.Objects.requireNonNull;

import dev.lockstep.harness.internal.stepper.Wire;
import java.io.File;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The class loaders of a worker: one for its class path, and those of the last few overlays. All are replaced once a
 * program has changed static state, so that the next one starts as it would in a fresh JVM.
 */
final class Loaders {
    private static final int KEPT = 3;

    /** A thread or a thread-local that a program leaves behind keeps its loader, and the heap is small. */
    private static final int MOST_RELOADS = 50;

    private final Map<Long, ChildFirst> recent = new LinkedHashMap<>();
    private final List<String> classPath =
            List.of(System.getProperty("java.class.path").split(File.pathSeparator));
    private final ClassFiles classFiles = new ClassFiles();
    private ClassLoader base = ClassLoader.getSystemClassLoader();
    private @Nullable StaticState statics;
    private int reloads;
    private boolean stale;

    ClassLoader loaderFor(Wire.Job job) throws IOException {
        if (statics == null) {
            statics = job.lastJob() ? null : StaticState.watch();
        } else if (needsReload()) {
            reload(statics);
        }
        if (job.overlay().isEmpty()) {
            return base;
        }
        ChildFirst loader = recent.remove(job.overlayId());
        if (loader == null) {
            loader = ChildFirst.overlay(job.overlay(), base);
        }
        recent.put(job.overlayId(), loader);
        if (recent.size() > KEPT) {
            ChildFirst oldest =
                    requireNonNull(recent.remove(recent.keySet().iterator().next()));
            if (statics != null) {
                statics.forget(oldest);
            }
            oldest.close();
        }
        return loader;
    }

    private void reload(StaticState state) throws IOException {
        reloads++;
        stale = false;
        state.startAgain();
        for (ChildFirst overlay : recent.values()) {
            overlay.close();
        }
        recent.clear();
        if (base instanceof ChildFirst old) {
            old.close();
        }
        base = ChildFirst.again(classPath, classFiles);
    }

    /** Says that the last program has left more behind than its static state shows. */
    void distrust() {
        stale = true;
    }

    /** Whether the next program would need new loaders, and this JVM cannot give it them. */
    boolean needsNewJvm() {
        return statics != null && (reloads >= MOST_RELOADS || statics.hasNativeCode()) && needsReload();
    }

    boolean needsReload() {
        stale = stale || (statics != null && statics.hasChanged());
        return stale;
    }
}
