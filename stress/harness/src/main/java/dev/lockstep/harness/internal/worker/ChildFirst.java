package dev.lockstep.harness.internal.worker;

import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.security.CodeSigner;
import java.security.CodeSource;
import java.util.Collections;
import java.util.Enumeration;
import java.util.List;
import java.util.jar.Manifest;
import org.jspecify.annotations.Nullable;

/** A loader whose classes come before its parent's. */
final class ChildFirst extends URLClassLoader {
    /** Is there if it loads its parent's class path again. */
    private final @Nullable ClassFiles repeated;

    private ChildFirst(URL[] urls, ClassLoader parent, @Nullable ClassFiles repeated) {
        super(urls, parent);
        this.repeated = repeated;
    }

    static ChildFirst overlay(List<String> entries, ClassLoader parent) throws IOException {
        return new ChildFirst(urls(entries), parent, null);
    }

    /** Loads the worker's own class path anew, but for the classes that programs share with the worker. */
    static ChildFirst again(List<String> classPath, ClassFiles files) throws IOException {
        return new ChildFirst(urls(classPath), getSystemClassLoader(), files);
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
        if (name.startsWith("java.")) {
            return getParent().loadClass(name);
        }
        if (repeated == null) {
            return findResource(file) == null ? super.loadClass(name, resolve) : findClass(name);
        }
        try {
            ClassFiles.ClassFile found = repeated.find(file, this).orElse(null);
            return found == null ? getParent().loadClass(name) : define(name, found);
        } catch (IOException e) {
            throw new ClassNotFoundException(name, e);
        }
    }

    private Class<?> define(String name, ClassFiles.ClassFile file) {
        String inPackage = name.substring(0, Math.max(0, name.lastIndexOf('.')));
        Manifest manifest = file.entry().manifest();
        if (manifest != null && !inPackage.isEmpty() && getDefinedPackage(inPackage) == null) {
            definePackage(inPackage, manifest, file.entry().location());
        }
        return defineClass(
                name,
                file.bytes(),
                0,
                file.bytes().length,
                new CodeSource(file.entry().location(), (CodeSigner[]) null));
    }

    @Override
    public @Nullable URL getResource(String name) {
        URL own = findResource(name);
        return own == null ? super.getResource(name) : own;
    }

    /** A resource that came twice would look like two providers of a service. */
    @Override
    public Enumeration<URL> findResources(String name) throws IOException {
        return repeated != null ? Collections.emptyEnumeration() : super.findResources(name);
    }
}
