package dev.lockstep.harness.internal.agent;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.jar.Attributes;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import net.bytebuddy.ByteBuddy;
import net.bytebuddy.asm.Advice;
import net.bytebuddy.dynamic.ClassFileLocator;
import net.bytebuddy.dynamic.scaffold.InstrumentedType;
import net.bytebuddy.dynamic.scaffold.MethodGraph;
import net.bytebuddy.dynamic.scaffold.TypeValidation;
import net.bytebuddy.implementation.Implementation;
import org.jspecify.annotations.Nullable;

/**
 * Makes the {@link Agent}'s jar. Workers run on the test's own JDK, so its classes are rewritten here, once, and no
 * worker has to load Byte Buddy.
 */
public final class AgentJar {
    private static @Nullable Path jar;

    private AgentJar() {}

    /** Returns the options that give a JVM the hooks. */
    public static synchronized List<String> jvmOptions() throws IOException {
        if (ModuleLayer.boot().findModule("java.instrument").isEmpty()) {
            return unavailable("it has no java.instrument module");
        }
        if (jar == null || !Files.exists(jar)) {
            try {
                jar = write(entries());
            } catch (ReflectiveOperationException | RuntimeException | LinkageError e) {
                return unavailable(e.toString());
            }
        }
        return List.of("-javaagent:" + jar + "=" + jar);
    }

    private static List<String> unavailable(String reason) {
        return List.of("-D" + Escapes.WHY_NO_HOOKS + "=" + reason);
    }

    private static Map<String, byte[]> entries() throws ReflectiveOperationException {
        Map<String, byte[]> entries = new LinkedHashMap<>();
        entries.put(
                Agent.class.getName().replace('.', '/') + ".class", ClassFileLocator.ForClassLoader.read(Agent.class));
        for (String type : Hooks.ALL.stream().map(Hooks.Hook::type).distinct().toList()) {
            entries.put(Agent.REWRITTEN + type, rewrite(type));
        }
        return entries;
    }

    private static byte[] rewrite(String name) throws ReflectiveOperationException {
        var builder = new ByteBuddy()
                .with(TypeValidation.DISABLED)
                .with(MethodGraph.Compiler.ForDeclaredMethods.INSTANCE)
                .with(InstrumentedType.Factory.Default.FROZEN)
                .with(Implementation.Context.Disabled.Factory.INSTANCE)
                .decorate(Class.forName(name, false, null));
        for (Hooks.Hook hook : Hooks.ALL) {
            if (hook.type().equals(name)) {
                if (builder.toTypeDescription()
                        .getDeclaredMethods()
                        .filter(hook.methods())
                        .isEmpty()) {
                    throw new NoSuchMethodException(name + " has no method with " + hook.methods());
                }
                builder = builder.visit(Advice.to(hook.advice()).on(hook.methods()));
            }
        }
        return builder.make().getBytes();
    }

    private static Path write(Map<String, byte[]> entries) throws IOException {
        Path file = Files.createTempFile("lockstep-agent-", ".jar").toAbsolutePath();
        file.toFile().deleteOnExit();
        var manifest = new Manifest();
        Attributes attributes = manifest.getMainAttributes();
        attributes.put(Attributes.Name.MANIFEST_VERSION, "1.0");
        attributes.putValue("Premain-Class", Agent.class.getName());
        attributes.putValue("Boot-Class-Path", String.valueOf(file.getFileName()));
        attributes.putValue("Can-Redefine-Classes", "true");
        try (var out = new JarOutputStream(Files.newOutputStream(file), manifest)) {
            for (Map.Entry<String, byte[]> entry : entries.entrySet()) {
                out.putNextEntry(new JarEntry(entry.getKey()));
                out.write(entry.getValue());
            }
        }
        return file;
    }
}
