package dev.lockstep.sessions.locks;

import java.nio.file.Path;
import org.junit.jupiter.api.TestReporter;
import org.junit.jupiter.api.condition.OS;

/** The real kernel32 on Windows and the stand-in elsewhere, each with a directory that obeys it. */
record Windows(Kernel32 kernel, Path directory) {

    static Windows in(Path directory, TestReporter reporter) {
        if (OS.WINDOWS.isCurrentOs()) {
            return new Windows(new NativeKernel32(), directory);
        }
        reporter.publishEntry("modelled", "ran against a stand-in for kernel32, not on Windows");
        ModelKernel32 kernel = new ModelKernel32();
        return new Windows(kernel, new ModelFileSystem(kernel).wrap(directory));
    }

    /** Set by scripts/test-windows. */
    static boolean isWine() {
        return Boolean.getBoolean("lockstep.wine");
    }

    FileLocks locks() {
        return new WindowsLocks(kernel);
    }

    /** Opens a file as a Go program does, which lets nobody delete it. The caller closes the handle. */
    long openAsZero(Path file) throws Kernel32.Failure {
        return kernel.openFile(
                file, Kernel32.GENERIC_READ_WRITE, Kernel32.FILE_SHARE_READ | Kernel32.FILE_SHARE_WRITE, 0);
    }
}
