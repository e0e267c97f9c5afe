package dev.lockstep.harness.internal.worker;

import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.Collections;
import java.util.Enumeration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A loader whose classes come before its parent's. */
final class ChildFirst extends URLClassLoader {
    private final boolean repeatsParent;

    private ChildFirst(URL[] urls, ClassLoader parent, boolean repeatsParent) {
        super(urls, parent);
        this.repeatsParent = repeatsParent;
    }

    static ChildFirst overlay(List<String> entries, ClassLoader parent) throws IOException {
        return new ChildFirst(urls(entries), parent, false);
    }

    /** Loads the worker's own class path anew, but for the classes that programs share with the worker. */
    static ChildFirst again(List<String> classPath) throws IOException {
        return new ChildFirst(urls(classPath), getSystemClassLoader(), true);
    }

    private static URL[] urls(List<String> entries) throws IOException {
        URL[] urls = new URL[entries.size()];
        for (int i = 0; i < urls.length; i++) {
            urls[i] = Path.of(entries.get(i)).toUri().toURL();
        }
        return urls;
    }

    @Override
    protected synchronized Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
        Class<?> loaded = findLoadedClass(name);
        if (loaded != null) {
            return loaded;
        }
        String file = name.replace('.', '/') + ".class";
        return name.startsWith("java.") || findResource(file) == null || (repeatsParent && Origin.isShared(file))
                ? super.loadClass(name, resolve)
                : findClass(name);
    }

    @Override
    public @Nullable URL getResource(String name) {
        URL own = findResource(name);
        return own == null ? super.getResource(name) : own;
    }

    /** A resource that came twice would look like two providers of a service. */
    @Override
    public Enumeration<URL> findResources(String name) throws IOException {
        return repeatsParent ? Collections.emptyEnumeration() : super.findResources(name);
    }
}
