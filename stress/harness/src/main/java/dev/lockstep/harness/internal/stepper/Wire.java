package dev.lockstep.harness.internal.stepper;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.lockstep.harness.IoError;
import dev.lockstep.harness.Op;
import dev.lockstep.harness.internal.agent.PlainUses;
import dev.lockstep.harness.internal.driver.Dialect;
import dev.lockstep.harness.internal.driver.JvmMode;
import dev.lockstep.harness.internal.driver.Operation;
import dev.lockstep.harness.internal.driver.Outside;
import dev.lockstep.harness.internal.driver.StepResult;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;

/** The protocol on a worker's standard input and output. Both ends are the same build. */
public final class Wire {
    // From the harness. SPEAK is followed by a dialect and another order, and FAIL by one code for each error.
    public static final byte GRANT = 1;
    public static final byte ABANDON = 2;
    public static final byte REFUSE_DEADLOCK = 3;
    public static final byte SPEAK = 4;
    public static final byte UNGUARDED = 5;
    public static final byte FAIL = 6;
    public static final List<IoError> ERRORS = List.of(IoError.values());

    // From the worker. None is a character that stray output is likely to begin with.
    public static final byte PENDING = 16;
    public static final byte RESULT = 17;
    public static final byte NOTE = 18;
    public static final byte UNMODELLED = 19;
    public static final byte RETURNED = 20;
    public static final byte THREW = 21;
    public static final byte ABANDONED = 22;
    public static final byte READ_TIMES = 23;
    public static final byte USED_OUTSIDE = 24;
    public static final byte SPENT = 25;
    public static final byte SOURCE = 26;
    public static final byte DATA = 40;
    public static final byte REAL_TIME = 27;
    public static final byte IDLE_CLOSE = 28;

    /** The program has done what a search would trace it for, and the worker may not notice that a second time. */
    public static final byte STRAYED = 29;

    public static final byte PUT_OFF_A_HOOK = 30;

    /** The exit code of a worker whose program has to be traced. The last line of its standard error says why. */
    public static final int LEFT = 86;

    private static final List<Dialect.Option> OPTIONS =
            List.of(Dialect.Option.UNSORTED, Dialect.Option.CLOSES, Dialect.Option.SCRIPTED);

    private Wire() {}

    /** A program to run, and whether the worker exits with it. */
    @SuppressWarnings("ArrayRecordComponent") // Jobs are never compared.
    public record Job(
            String actor,
            String root,
            long overlayId,
            List<String> overlay,
            boolean lastJob,
            JvmMode mode,
            byte[] program) {
        public void writeTo(DataOutputStream out) throws IOException {
            writeText(out, actor);
            writeText(out, root);
            out.writeLong(overlayId);
            writeText(out, String.join("\0", overlay));
            out.writeBoolean(lastJob);
            out.writeBoolean(mode.traced());
            out.writeBoolean(mode.mayStartAgain());
            out.writeBoolean(mode.namesSources());
            out.writeBoolean(mode.endsJvm());
            writeBytes(out, program);
        }

        public static Job readFrom(DataInputStream in) throws IOException {
            String actor = readText(in);
            String root = readText(in);
            long overlayId = in.readLong();
            String overlay = readText(in);
            return new Job(
                    actor,
                    root,
                    overlayId,
                    overlay.isEmpty() ? List.of() : List.of(overlay.split("\0")),
                    in.readBoolean(),
                    new JvmMode(in.readBoolean(), in.readBoolean(), in.readBoolean(), in.readBoolean()),
                    readBytes(in));
        }
    }

    static void writeOperation(DataOutputStream out, Operation operation) throws IOException {
        out.writeUTF(operation.op().name());
        writeText(out, operation.path());
        writeText(out, operation.target());
        out.writeLong(operation.handle());
        writeSet(out, operation.flags());
        writeSet(out, operation.errors());
        Operation.Range range = operation.range();
        out.writeBoolean(range != null);
        if (range != null) {
            out.writeLong(range.process());
            out.writeLong(range.first());
            out.writeLong(range.last());
        }
    }

    public static Operation readOperation(DataInputStream in) throws IOException {
        return new Operation(
                Op.valueOf(in.readUTF()),
                readText(in),
                readText(in),
                in.readLong(),
                Operation.NO_HANDLE,
                readSet(in, Operation.Flag.class),
                readSet(in, IoError.class),
                in.readBoolean() ? new Operation.Range(in.readLong(), in.readLong(), in.readLong()) : null);
    }

    @SuppressWarnings("EnumOrdinal") // Both ends are the same build.
    private static void writeSet(DataOutputStream out, Set<? extends Enum<?>> constants) throws IOException {
        out.writeByte(constants.size());
        for (Enum<?> constant : constants) {
            out.writeByte(constant.ordinal());
        }
    }

    private static <E extends Enum<E>> Set<E> readSet(DataInputStream in, Class<E> type) throws IOException {
        E[] all = type.getEnumConstants();
        Set<E> constants = EnumSet.noneOf(type);
        for (int left = in.readByte(); left > 0; left--) {
            constants.add(all[in.readByte()]);
        }
        return constants;
    }

    public static void writeDialect(DataOutputStream out, Dialect dialect) throws IOException {
        out.write(SPEAK);
        out.write(dialect.version());
        for (Dialect.Option option : OPTIONS) {
            out.writeBoolean(dialect.has(option));
        }
    }

    static Dialect readDialect(DataInputStream in) throws IOException {
        Dialect dialect = Dialect.LATEST.withVersion(in.readByte());
        for (Dialect.Option option : OPTIONS) {
            dialect = in.readBoolean() ? dialect.with(option) : dialect;
        }
        return dialect;
    }

    static void writeResult(DataOutputStream out, StepResult result) throws IOException {
        writeText(out, result.text());
        out.writeBoolean(result.tookEffect());
        out.writeLong(result.handle());
    }

    public static StepResult readResult(DataInputStream in) throws IOException {
        return new StepResult(readText(in), in.readBoolean(), in.readLong());
    }

    static void writeUse(DataOutputStream out, PlainUses.Use use) throws IOException {
        writeText(out, use.name());
        out.writeUTF(use.access().name());
    }

    public static PlainUses.Use readUse(DataInputStream in) throws IOException {
        return new PlainUses.Use(readText(in), Outside.Access.valueOf(in.readUTF()));
    }

    static void writeText(DataOutputStream out, String text) throws IOException {
        writeBytes(out, text.getBytes(UTF_8));
    }

    public static String readText(DataInputStream in) throws IOException {
        return new String(readBytes(in), UTF_8);
    }

    static void writeBytes(DataOutputStream out, byte[] bytes) throws IOException {
        out.writeInt(bytes.length);
        out.write(bytes);
    }

    public static byte[] readBytes(DataInputStream in) throws IOException {
        byte[] bytes = new byte[in.readInt()];
        in.readFully(bytes);
        return bytes;
    }
}
