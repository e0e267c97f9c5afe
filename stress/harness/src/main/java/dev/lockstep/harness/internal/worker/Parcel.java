package dev.lockstep.harness.internal.worker;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.ObjectStreamClass;
import java.io.Serializable;
import java.nio.file.Path;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Serializes programs and results. A path travels as its text, and arrives on the default file system. */
public final class Parcel {
    private Parcel() {}

    private record PathText(String text) implements Serializable {
        private Object readResolve() {
            return Path.of(text);
        }
    }

    /** Serializes a value, and passes on the loader of each class in it. */
    public static byte[] pack(@Nullable Object value, Consumer<ClassLoader> loaders) throws IOException {
        var bytes = new ByteArrayOutputStream();
        try (var out = new ObjectOutputStream(bytes) {
            {
                enableReplaceObject(true);
            }

            @Override
            protected Object replaceObject(Object object) {
                return object instanceof Path path ? new PathText(path.toString()) : object;
            }

            @Override
            protected void annotateClass(Class<?> type) {
                if (type.getClassLoader() != null) {
                    loaders.accept(type.getClassLoader());
                }
            }
        }) {
            out.writeObject(value);
        }
        return bytes.toByteArray();
    }

    public static @Nullable Object unpack(byte[] bytes, ClassLoader loader) throws IOException, ClassNotFoundException {
        try (var in = new ObjectInputStream(new ByteArrayInputStream(bytes)) {
            @Override
            protected Class<?> resolveClass(ObjectStreamClass type) throws IOException, ClassNotFoundException {
                try {
                    return Class.forName(type.getName(), false, loader);
                } catch (ClassNotFoundException perhapsPrimitive) {
                    return super.resolveClass(type);
                }
            }
        }) {
            return in.readObject();
        }
    }
}
