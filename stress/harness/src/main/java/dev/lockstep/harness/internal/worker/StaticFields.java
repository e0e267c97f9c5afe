package dev.lockstep.harness.internal.worker;

import dev.lockstep.harness.internal.agent.Agent;
import java.util.HashSet;
import java.util.Set;
import net.bytebuddy.jar.asm.ClassReader;
import net.bytebuddy.jar.asm.ClassVisitor;
import net.bytebuddy.jar.asm.ClassWriter;
import net.bytebuddy.jar.asm.FieldVisitor;
import net.bytebuddy.jar.asm.MethodVisitor;
import net.bytebuddy.jar.asm.Opcodes;
import org.jspecify.annotations.Nullable;

/**
 * Finds the static fields of a class file that are to be watched. In a library those are only its counters: nearly
 * every library fills a cache on first use, and would be loaded again for each schedule.
 */
final class StaticFields extends ClassVisitor {
    private static final String AGENT = Agent.class.getName().replace('.', '/');
    private static final String INITIALIZER = "<clinit>";
    private static final Set<String> COUNTERS = Set.of(
            "Ljava/util/concurrent/atomic/AtomicInteger;",
            "Ljava/util/concurrent/atomic/AtomicLong;",
            "Ljava/util/concurrent/atomic/LongAdder;");

    final Set<String> watched = new HashSet<>();
    boolean hasInitializer;
    boolean hasNativeMethod;

    private final ClassReader reader;
    private final Origin origin;
    private final Set<String> mayCount = new HashSet<>();
    private final Set<String> rising = new HashSet<>();
    private final Set<String> falling = new HashSet<>();

    private StaticFields(ClassReader reader, Origin origin) {
        super(Opcodes.ASM9);
        this.reader = reader;
        this.origin = origin;
    }

    static StaticFields of(byte[] classFile, Origin origin) {
        var fields = new StaticFields(new ClassReader(classFile), origin);
        fields.reader.accept(fields, ClassReader.SKIP_DEBUG | ClassReader.SKIP_FRAMES);
        fields.watched.removeIf(name -> fields.rising.contains(name) && fields.falling.contains(name));
        return fields;
    }

    @Override
    public @Nullable FieldVisitor visitField(
            int access, String name, String type, @Nullable String signature, @Nullable Object constant) {
        boolean isFinal = (access & Opcodes.ACC_FINAL) != 0;
        boolean isFixed = isFinal && (type.length() == 1 || type.equals("Ljava/lang/String;"));
        // Synthetic fields are the compiler's tables and the probes of coverage tools.
        if ((access & (Opcodes.ACC_STATIC | Opcodes.ACC_SYNTHETIC)) != Opcodes.ACC_STATIC || isFixed) {
            return null;
        }
        if (origin == Origin.PROGRAM || COUNTERS.contains(type)) {
            watched.add(name);
        } else if (type.equals("I") || type.equals("J")) {
            mayCount.add(name);
        }
        return null;
    }

    @Override
    public @Nullable MethodVisitor visitMethod(
            int access, String name, String type, @Nullable String signature, String @Nullable [] exceptions) {
        hasInitializer |= name.equals(INITIALIZER);
        hasNativeMethod |= (access & Opcodes.ACC_NATIVE) != 0;
        return mayCount.isEmpty() ? null : new Counting();
    }

    /**
     * A number counts if a method that adds or subtracts stores to it. One that goes both up and down, such as the size
     * of a pool, hands out no ids.
     */
    private final class Counting extends MethodVisitor {
        private boolean adds;
        private int lastOpcode;

        Counting() {
            super(Opcodes.ASM9);
        }

        @Override
        public void visitInsn(int opcode) {
            adds |= opcode >= Opcodes.IADD && opcode <= Opcodes.LSUB;
            lastOpcode = opcode == Opcodes.DUP || opcode == Opcodes.DUP2 ? lastOpcode : opcode;
        }

        @Override
        public void visitFieldInsn(int opcode, String owner, String name, String type) {
            if (adds && opcode == Opcodes.PUTSTATIC && mayCount.contains(name)) {
                watched.add(name);
                if (lastOpcode == Opcodes.IADD || lastOpcode == Opcodes.LADD) {
                    rising.add(name);
                } else if (lastOpcode == Opcodes.ISUB || lastOpcode == Opcodes.LSUB) {
                    falling.add(name);
                }
            }
            lastOpcode = opcode;
        }
    }

    /** Returns the class file with a call of {@link Agent#initialized} at the end of its initializer. */
    byte[] reportingItsInitialization() {
        var writer = new ClassWriter(reader, 0);
        reader.accept(new Initializer(writer), 0);
        return writer.toByteArray();
    }

    private static final class Initializer extends ClassVisitor {
        Initializer(ClassWriter writer) {
            super(Opcodes.ASM9, writer);
        }

        @Override
        public MethodVisitor visitMethod(
                int access, String name, String type, @Nullable String signature, String @Nullable [] exceptions) {
            MethodVisitor method = super.visitMethod(access, name, type, signature, exceptions);
            if (!name.equals(INITIALIZER)) {
                return method;
            }
            return new MethodVisitor(Opcodes.ASM9, method) {
                @Override
                public void visitInsn(int opcode) {
                    if (opcode == Opcodes.RETURN) {
                        super.visitMethodInsn(Opcodes.INVOKESTATIC, AGENT, "initialized", "()V", false);
                    }
                    super.visitInsn(opcode);
                }
            };
        }
    }
}
