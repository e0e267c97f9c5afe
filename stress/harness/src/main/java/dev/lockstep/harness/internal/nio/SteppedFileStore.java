package dev.lockstep.harness.internal.nio;

import dev.lockstep.harness.internal.stepper.Stepper;
import java.io.IOException;
import java.nio.file.FileStore;
import java.nio.file.attribute.FileAttributeView;
import java.nio.file.attribute.FileStoreAttributeView;
import org.jspecify.annotations.Nullable;

/** A file store whose free space is a gap: every write changes it, also those of processes that are no actors. */
final class SteppedFileStore extends FileStore {
    private final Stepper stepper;
    private final FileStore real;

    SteppedFileStore(Stepper stepper, FileStore real) {
        this.stepper = stepper;
        this.real = real;
    }

    @Override
    public String name() {
        return real.name();
    }

    @Override
    public String type() {
        return real.type();
    }

    @Override
    public boolean isReadOnly() {
        return real.isReadOnly();
    }

    @Override
    public long getTotalSpace() throws IOException {
        return stepper.unseen(real::getTotalSpace);
    }

    @Override
    public long getBlockSize() throws IOException {
        return stepper.unseen(real::getBlockSize);
    }

    @Override
    public long getUsableSpace() throws IOException {
        return freeSpace(real::getUsableSpace);
    }

    @Override
    public long getUnallocatedSpace() throws IOException {
        return freeSpace(real::getUnallocatedSpace);
    }

    @Override
    public Object getAttribute(String attribute) throws IOException {
        return attribute.equals("totalSpace") ? getTotalSpace() : freeSpace(() -> real.getAttribute(attribute));
    }

    private <T> T freeSpace(Stepper.Action<T> question) throws IOException {
        stepper.unmodelled("it asks how much space is free");
        return stepper.unseen(question);
    }

    @Override
    public boolean supportsFileAttributeView(Class<? extends FileAttributeView> type) {
        return real.supportsFileAttributeView(type);
    }

    @Override
    public boolean supportsFileAttributeView(String name) {
        return real.supportsFileAttributeView(name);
    }

    @Override
    public <V extends FileStoreAttributeView> @Nullable V getFileStoreAttributeView(Class<V> type) {
        return real.getFileStoreAttributeView(type);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof SteppedFileStore store && real.equals(store.real);
    }

    @Override
    public int hashCode() {
        return real.hashCode();
    }

    @Override
    public String toString() {
        return real.toString();
    }
}
