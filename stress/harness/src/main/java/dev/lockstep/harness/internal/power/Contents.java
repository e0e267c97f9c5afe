package dev.lockstep.harness.internal.power;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.util.Arrays;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;

/**
 * A regular file's bytes, as the disk takes them: in blocks. A block is never changed, so versions share it.
 *
 * @param blocks by index, each padded with zeros. One that is missing holds only zeros.
 */
public record Contents(long size, NavigableMap<Long, ByteBuffer> blocks) {
    public static final Contents EMPTY = new Contents(0, new TreeMap<>());

    static final int BLOCK = 4096;
    static final ByteBuffer ZEROS = ByteBuffer.allocate(BLOCK);

    /** Reads the file as it is now. */
    public Contents updatedFrom(FileChannel file) throws IOException {
        long now = file.size();
        NavigableMap<Long, ByteBuffer> read = new TreeMap<>();
        byte[] bytes = new byte[BLOCK];
        ByteBuffer block = ByteBuffer.wrap(bytes);
        for (long index = 0; index * BLOCK < now; index++) {
            Arrays.fill(bytes, (byte) 0);
            file.read(block.clear(), index * BLOCK);
            if (!block.clear().equals(ZEROS)) {
                read.put(index, block.equals(block(index)) ? block(index) : ByteBuffer.wrap(bytes.clone()));
            }
        }
        return new Contents(now, read);
    }

    /** These contents, with only those bytes as they are in the others. */
    public Contents withBytesOf(Contents other, long first, long last) {
        long end = Math.min(other.size, last == Long.MAX_VALUE ? last : last + 1);
        NavigableMap<Long, ByteBuffer> mixed = new TreeMap<>(blocks);
        for (long at = first; at < end; at = (at / BLOCK + 1) * BLOCK) {
            int within = (int) (at % BLOCK);
            mixed.put(
                    at / BLOCK,
                    ByteBuffer.allocate(BLOCK)
                            .put(0, block(at / BLOCK), 0, BLOCK)
                            .put(within, other.block(at / BLOCK), within, (int) Math.min(BLOCK - within, end - at)));
        }
        return new Contents(other.size, mixed);
    }

    ByteBuffer block(long index) {
        return blocks.getOrDefault(index, ZEROS);
    }

    /** The block may lie beyond the size, and show only once that has grown. */
    Contents with(long index, ByteBuffer block) {
        NavigableMap<Long, ByteBuffer> changed = new TreeMap<>(blocks);
        changed.compute(index, (unused, old) -> block.equals(ZEROS) ? null : block);
        return new Contents(size, changed);
    }

    /** What lies beyond the new size is gone, should the file grow again. */
    Contents cutTo(long newSize) {
        long last = newSize / BLOCK;
        byte[] tail = new byte[BLOCK];
        block(last).get(0, tail, 0, (int) (newSize % BLOCK));
        return new Contents(newSize, blocks.headMap(last, false)).with(last, ByteBuffer.wrap(tail));
    }

    void writeTo(FileChannel file) throws IOException {
        for (Map.Entry<Long, ByteBuffer> block : blocks.entrySet()) {
            file.write(block.getValue().duplicate(), block.getKey() * BLOCK);
        }
        if (file.size() < size) {
            file.write(ByteBuffer.allocate(1), size - 1);
        }
        file.truncate(size);
    }
}
