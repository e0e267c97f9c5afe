package dev.lockstep.harness.internal.nio;

import static java.util.Objects.requireNonNull;

import dev.lockstep.harness.Op;
import dev.lockstep.harness.internal.driver.Operation;
import dev.lockstep.harness.internal.driver.Operation.Flag;
import dev.lockstep.harness.internal.stepper.Stepper;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.MappedByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.channels.ReadableByteChannel;
import java.nio.channels.WritableByteChannel;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** An open file whose reads, writes and locks are steps. */
final class SteppedChannel extends FileChannel {
    private static final int TRANSFER_BYTES = 64 << 10;
    private static final long ANYWHERE = -1;

    private final Stepper stepper;
    private final FileChannel real;
    private final long handle;
    private final Operation opening;
    private boolean hasSought;

    private interface Writer {
        int write(ByteBuffer bytes) throws IOException;
    }

    SteppedChannel(Stepper stepper, Stepper.Opened<FileChannel> opened, Operation opening) {
        this.stepper = stepper;
        this.real = opened.file();
        this.handle = opened.handle();
        this.opening = opening;
    }

    private Operation operation(Op op, Flag... flags) {
        return Operation.onHandle(op, opening.path(), handle, flags);
    }

    @Override
    public int read(ByteBuffer into) throws IOException {
        return stepper.step(over(into, offset(), operation(Op.READ)), () -> shown(into, real.read(into)));
    }

    @Override
    public long read(ByteBuffer[] into, int offset, int length) throws IOException {
        return stepper.step(operation(Op.READ), () -> real.read(into, offset, length));
    }

    @Override
    public int read(ByteBuffer into, long position) throws IOException {
        return stepper.step(over(into, position, operation(Op.READ)), () -> shown(into, real.read(into, position)));
    }

    @Override
    public int write(ByteBuffer bytes) throws IOException {
        return writeWith(bytes, offset(), real::write);
    }

    @Override
    public int write(ByteBuffer bytes, long position) throws IOException {
        return writeWith(bytes, position, part -> real.write(part, position));
    }

    @Override
    public long write(ByteBuffer[] buffers, int offset, int length) throws IOException {
        List<ByteBuffer> parts = Arrays.asList(buffers).subList(offset, offset + length);
        ByteBuffer joined = ByteBuffer.allocate(
                parts.stream().mapToInt(ByteBuffer::remaining).sum());
        parts.forEach(part -> joined.put(part.duplicate()));
        int written = write(joined.flip());
        int left = written;
        for (ByteBuffer part : parts) {
            int taken = Math.min(left, part.remaining());
            part.position(part.position() + taken);
            left -= taken;
        }
        return written;
    }

    /** It is worth asking for only in a program that works on records, or whose writes sync themselves. */
    private long offset() throws IOException {
        return hasSought || opening.has(Flag.DURABLE) ? real.position() : ANYWHERE;
    }

    private static Operation over(ByteBuffer bytes, long at, Operation operation) {
        return at == ANYWHERE ? operation : operation.over(Operation.Range.ofBytes(at, bytes.remaining()));
    }

    private int shown(ByteBuffer bytes, int moved) {
        stepper.show(bytes, bytes.position() - moved, moved);
        return moved;
    }

    /** A disk that fills up takes some bytes without complaint, and refuses the writes after that. */
    private int writeWith(ByteBuffer bytes, long at, Writer writer) throws IOException {
        Stepper.Action<Integer> half = () -> {
            int written = writer.write(bytes.slice(bytes.position(), bytes.remaining() / 2));
            bytes.position(bytes.position() + written);

            return written;
        };
        Operation plain = opening.has(Flag.DURABLE) ? operation(Op.WRITE, Flag.DURABLE) : operation(Op.WRITE);
        Operation write = opening.has(Flag.APPEND) ? plain.with(Flag.APPEND) : over(bytes, at, plain);
        return stepper.write(write, () -> shown(bytes, writer.write(bytes)), bytes.remaining() > 1 ? half : null);
    }

    @Override
    public long position() throws IOException {
        return opening.has(Flag.APPEND) ? size() : real.position();
    }

    @Override
    public FileChannel position(long position) throws IOException {
        real.position(position);
        hasSought = true;
        return this;
    }

    @Override
    public long size() throws IOException {
        return stepper.step(operation(Op.READ).failingOnlyWith(), real::size);
    }

    @Override
    public FileChannel truncate(long size) throws IOException {
        stepper.step(operation(Op.TRUNCATE), () -> real.truncate(size));
        return this;
    }

    /** A power cut is only modelled, so there is nothing to wait for. */
    @Override
    public void force(boolean metadata) throws IOException {
        stepper.step(metadata ? operation(Op.SYNC) : operation(Op.SYNC, Flag.DATA_ONLY), real::position);
    }

    @Override
    public long transferTo(long position, long count, WritableByteChannel target) throws IOException {
        long done = 0;
        ByteBuffer buffer = ByteBuffer.allocate(TRANSFER_BYTES);
        while (done < count
                && read(buffer.clear().limit((int) Math.min(TRANSFER_BYTES, count - done)), position + done) > 0) {
            buffer.flip();
            while (buffer.hasRemaining()) {
                done += target.write(buffer);
            }
        }
        return done;
    }

    @Override
    public long transferFrom(ReadableByteChannel source, long position, long count) throws IOException {
        long done = 0;
        ByteBuffer buffer = ByteBuffer.allocate(TRANSFER_BYTES);
        while (done < count && source.read(buffer.clear().limit((int) Math.min(TRANSFER_BYTES, count - done))) > 0) {
            buffer.flip();
            while (buffer.hasRemaining()) {
                done += write(buffer, position + done);
            }
        }
        return done;
    }

    @Override
    public MappedByteBuffer map(MapMode mode, long position, long size) throws IOException {
        stepper.unmodelled("it maps a file into memory");
        return stepper.step(
                operation(mode == MapMode.READ_WRITE ? Op.TRUNCATE : Op.READ), () -> real.map(mode, position, size));
    }

    @Override
    public FileLock lock(long position, long size, boolean shared) throws IOException {
        return requireNonNull(attempt(position, size, shared, Flag.FCNTL, Flag.BLOCKING));
    }

    @Override
    public @Nullable FileLock tryLock(long position, long size, boolean shared) throws IOException {
        return attempt(position, size, shared, Flag.FCNTL);
    }

    private @Nullable FileLock attempt(long position, long size, boolean shared, Flag... flags) throws IOException {
        Operation operation = operation(shared ? Op.LOCK_SHARED : Op.LOCK_EXCLUSIVE, flags);
        if (operation.has(Flag.BLOCKING)) {
            long last = size == 0 || size == Long.MAX_VALUE ? Long.MAX_VALUE : position + size - 1;
            operation =
                    operation.over(new Operation.Range(ProcessHandle.current().pid(), position, last));
        }
        return stepper.lock(
                        operation,
                        () -> Optional.ofNullable(
                                stepper.isUnguarded()
                                        ? new NoLock(position, size, shared)
                                        : real.tryLock(position, size, shared)))
                .map(RangeLock::new)
                .orElse(null);
    }

    @Override
    protected void implCloseChannel() throws IOException {
        stepper.close(operation(Op.CLOSE), false);
    }

    /** What a program gets for a lock that is turned off. */
    private final class NoLock extends FileLock {
        private boolean released;

        NoLock(long position, long size, boolean shared) {
            super(real, position, size, shared);
        }

        @Override
        public boolean isValid() {
            return !released && real.isOpen();
        }

        @Override
        public void release() {
            released = true;
        }
    }

    private final class RangeLock extends FileLock {
        private final FileLock held;

        RangeLock(FileLock held) {
            super(SteppedChannel.this, held.position(), held.size(), held.isShared());
            this.held = held;
        }

        @Override
        public boolean isValid() {
            return held.isValid();
        }

        @Override
        public void release() throws IOException {
            boolean wholeFile = held.position() == 0 && held.size() == Long.MAX_VALUE;
            Operation unlock =
                    wholeFile ? operation(Op.UNLOCK, Flag.FCNTL) : operation(Op.UNLOCK, Flag.FCNTL, Flag.PARTIAL);
            stepper.step(unlock, () -> {
                held.release();
                return true;
            });
        }
    }
}
