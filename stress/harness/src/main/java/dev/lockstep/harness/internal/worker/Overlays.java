package dev.lockstep.harness.internal.worker;

import static java.util.Objects.requireNonNull;

import dev.lockstep.harness.internal.stepper.Wire;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;

/** The class loaders of the last few overlays. Their classes come before the worker's own. */
final class Overlays {
    private static final int KEPT = 3;

    private final Map<Long, URLClassLoader> recent = new LinkedHashMap<>();

    ClassLoader loaderFor(Wire.Job job) throws IOException {
        if (job.overlay().isEmpty()) {
            return ClassLoader.getSystemClassLoader();
        }
        URLClassLoader loader = recent.remove(job.overlayId());
        if (loader == null) {
            URL[] urls = new URL[job.overlay().size()];
            for (int i = 0; i < urls.length; i++) {
                urls[i] = Path.of(job.overlay().get(i)).toUri().toURL();
            }
            loader = new ChildFirst(urls);
        }
        recent.put(job.overlayId(), loader);
        if (recent.size() > KEPT) {
            requireNonNull(recent.remove(recent.keySet().iterator().next())).close();
        }
        return loader;
    }

    private static final class ChildFirst extends URLClassLoader {
        ChildFirst(URL[] urls) {
            super(urls, getSystemClassLoader());
        }

        @Override
        protected synchronized Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
            Class<?> loaded = findLoadedClass(name);
            if (loaded != null) {
                return loaded;
            }
            return findResource(name.replace('.', '/') + ".class") == null
                    ? super.loadClass(name, resolve)
                    : findClass(name);
        }

        @Override
        public URL getResource(String name) {
            URL own = findResource(name);
            return own == null ? super.getResource(name) : own;
        }
    }
}
