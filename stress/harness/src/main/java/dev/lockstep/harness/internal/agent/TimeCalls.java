package dev.lockstep.harness.internal.agent;

import java.lang.instrument.ClassFileTransformer;
import java.security.ProtectionDomain;
import java.util.List;
import net.bytebuddy.jar.asm.ClassReader;
import net.bytebuddy.jar.asm.ClassVisitor;
import net.bytebuddy.jar.asm.ClassWriter;
import net.bytebuddy.jar.asm.Handle;
import net.bytebuddy.jar.asm.MethodVisitor;
import net.bytebuddy.jar.asm.Opcodes;
import org.jspecify.annotations.Nullable;

/**
 * Puts a call of {@link Agent#usesTime} before each call by which a program or a library reads a clock or sleeps. Most
 * of those methods are native, and so can have no hook of their own.
 */
final class TimeCalls implements ClassFileTransformer {
    private static final String AGENT = Agent.class.getName().replace('.', '/');
    private static final int METHOD = 10;
    private static final int INTERFACE_METHOD = 11;

    /** Each is an owner, or none if the method may be called through a subclass, a name, and how its type begins. */
    private static final List<Method> METHODS = List.of(
            new Method("java/lang/System", "nanoTime", "()"),
            new Method("java/lang/System", "currentTimeMillis", "()"),
            new Method("", "sleep", "(J"),
            new Method("java/lang/Thread", "sleep", "("),
            new Method("", "wait", "(J"),
            new Method("java/util/concurrent/TimeUnit", "timedWait", "("),
            new Method("java/lang/Thread", "join", "(J"),
            new Method("java/nio/channels/Selector", "select", "(J"),
            new Method("", "getUptime", "()J"),
            new Method("java/util/Date", "<init>", "()"),
            new Method("java/util/GregorianCalendar", "<init>", "("),
            new Method("java/util/GregorianCalendar", "getInstance", "("),
            new Method("java/util/Calendar", "getInstance", "("));

    private final Runnable unreadable;

    private record Method(String owner, String name, String type) {}

    /** Takes what to do about a class that cannot be read. */
    TimeCalls(Runnable unreadable) {
        this.unreadable = unreadable;
    }

    @Override
    public byte @Nullable [] transform(
            @Nullable ClassLoader loader,
            @Nullable String name,
            @Nullable Class<?> redefined,
            @Nullable ProtectionDomain domain,
            byte[] classFile) {
        if (loader == null
                || loader.equals(ClassLoader.getPlatformClassLoader())
                || name == null
                || isTheWorkers(name)
                || neverGoesByTime(name)) {
            return null;
        }
        try {
            return marked(classFile);
        } catch (RuntimeException | LinkageError e) {
            unreadable.run();
            return null;
        }
    }

    private static boolean isTheWorkers(String name) {
        return name.startsWith("net/bytebuddy/")
                || name.startsWith("com/sun/jna/")
                || name.startsWith("dev/lockstep/harness/internal/agent/");
    }

    /** Jackson seeds its hash tables from the clock, and makes calendars to parse dates with. */
    private static boolean neverGoesByTime(String name) {
        return name.startsWith("com/fasterxml/jackson/") || name.startsWith("tools/jackson/");
    }

    /** Returns null if the class has no such call. */
    static byte @Nullable [] marked(byte[] classFile) {
        var reader = new ClassReader(classFile);
        if (!refersToTime(reader)) {
            return null;
        }
        var writer = new ClassWriter(reader, 0);
        reader.accept(
                new ClassVisitor(Opcodes.ASM9, writer) {
                    @Override
                    public MethodVisitor visitMethod(
                            int access,
                            String name,
                            String type,
                            @Nullable String signature,
                            String @Nullable [] exceptions) {
                        return new Marking(super.visitMethod(access, name, type, signature, exceptions));
                    }
                },
                0);
        return writer.toByteArray();
    }

    /** Looks through the constants, which is far quicker than through the code. */
    private static boolean refersToTime(ClassReader reader) {
        char[] buffer = new char[reader.getMaxStringLength()];
        for (int index = 1; index < reader.getItemCount(); index++) {
            int at = reader.getItem(index);
            int tag = at == 0 ? 0 : reader.readByte(at - 1);
            if (tag == METHOD || tag == INTERFACE_METHOD) {
                int signature = reader.getItem(reader.readUnsignedShort(at + 2));
                if (usesTime(
                        reader.readClass(at, buffer),
                        reader.readUTF8(signature, buffer),
                        reader.readUTF8(signature + 2, buffer))) {
                    return true;
                }
            }
        }
        return false;
    }

    private static boolean usesTime(String owner, String name, String type) {
        for (Method method : METHODS) {
            if (method.name().equals(name)
                    && type.startsWith(method.type())
                    && (method.owner().isEmpty() || method.owner().equals(owner))) {
                return true;
            }
        }
        return false;
    }

    private static final class Marking extends MethodVisitor {
        Marking(MethodVisitor next) {
            super(Opcodes.ASM9, next);
        }

        @Override
        public void visitMethodInsn(int opcode, String owner, String name, String type, boolean ofInterface) {
            markIf(usesTime(owner, name, type));
            super.visitMethodInsn(opcode, owner, name, type, ofInterface);
        }

        /** A method reference counts when it is made. */
        @Override
        public void visitInvokeDynamicInsn(String name, String type, Handle bootstrap, Object... arguments) {
            for (Object argument : arguments) {
                markIf(argument instanceof Handle method
                        && usesTime(method.getOwner(), method.getName(), method.getDesc()));
            }
            super.visitInvokeDynamicInsn(name, type, bootstrap, arguments);
        }

        private void markIf(boolean wanted) {
            if (wanted) {
                super.visitMethodInsn(Opcodes.INVOKESTATIC, AGENT, "usesTime", "()V", false);
            }
        }
    }
}
