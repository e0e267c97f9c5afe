package dev.lockstep.harness.internal.worker;

import java.io.IOException;
import java.io.InputStream;
import java.net.JarURLConnection;
import java.net.URI;
import java.net.URL;
import java.net.URLClassLoader;
import java.net.URLConnection;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.jar.Manifest;
import org.jspecify.annotations.Nullable;

/**
 * The class files on a worker's own class path, which it keeps for the next reload. To find and read one takes a dozen
 * system calls, and each of those stops a traced worker.
 */
final class ClassFiles {
    private final Map<String, Optional<ClassFile>> byName = new ConcurrentHashMap<>();
    private final Map<String, Entry> entries = new ConcurrentHashMap<>();

    /** A directory or a jar. */
    record Entry(URL location, @Nullable Manifest manifest) {}

    @SuppressWarnings("ArrayRecordComponent") // They are never compared.
    record ClassFile(byte[] bytes, Entry entry) {}

    /** Is empty for a class that the parent is to load. */
    Optional<ClassFile> find(String file, URLClassLoader loader) throws IOException {
        Optional<ClassFile> known = byName.get(file);
        if (known == null) {
            URL url = loader.findResource(file);
            known = url == null || Origin.isShared(file) ? Optional.empty() : Optional.of(read(url, file));
            byName.put(file, known);
        }
        return known;
    }

    private ClassFile read(URL url, String file) throws IOException {
        URLConnection connection = url.openConnection();
        String location = Origin.entryOf(url, file);
        Entry entry = entries.get(location);
        if (entry == null) {
            entry = new Entry(
                    URI.create(location).toURL(),
                    connection instanceof JarURLConnection jar ? jar.getManifest() : null);
            entries.put(location, entry);
        }
        try (InputStream bytes = connection.getInputStream()) {
            return new ClassFile(bytes.readAllBytes(), entry);
        }
    }
}
