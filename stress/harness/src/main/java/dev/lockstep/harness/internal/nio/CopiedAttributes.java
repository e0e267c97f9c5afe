package dev.lockstep.harness.internal.nio;

import static dev.lockstep.harness.internal.nio.SteppedFileSystem.unwrap;

import dev.lockstep.harness.Op;
import dev.lockstep.harness.internal.driver.Operation;
import dev.lockstep.harness.internal.stepper.Stepper;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.PosixFileAttributes;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** What {@code COPY_ATTRIBUTES} carries over: the owner, the mode, the extended attributes and the times. */
final class CopiedAttributes {
    final PosixFileAttributes original;
    private final Stepper stepper;
    private final Path source;
    private final LinkOption[] links;
    private Map<String, Object> unix = Map.of();
    private Map<String, Object> extended = Map.of();

    /** Takes the copy's first step. */
    CopiedAttributes(Stepper stepper, Path source, LinkOption... links) throws IOException {
        this.stepper = stepper;
        this.source = source;
        this.links = links;
        original = stepper.step(stat(), this::readAll);
    }

    private Operation stat() {
        return stepper.closingItsFile(SteppedProvider.on(Op.STAT, source, links));
    }

    private PosixFileAttributes readAll() throws IOException {
        PosixFileAttributes found = Files.readAttributes(unwrap(source), PosixFileAttributes.class, links);
        unix = Files.readAttributes(unwrap(source), "unix:uid,gid,mode", links);
        readExtended(found);
        return found;
    }

    /** The JDK has the source open. So if its name has gone to another file, what was read first stands. */
    private boolean readExtended(BasicFileAttributes file) {
        try {
            Object present = Files.readAttributes(unwrap(source), BasicFileAttributes.class, links)
                    .fileKey();
            if (!file.isOther() && Objects.equals(present, file.fileKey())) {
                extended = Files.readAttributes(unwrap(source), "user:*", links);
            }
            return true;
        } catch (IOException passedOverAsJavaDoes) {
            return false;
        }
    }

    void giveTo(Path target) throws IOException {
        // The JDK reads the extended attributes after the data.
        stepper.step(stat().with(Operation.Flag.SINCE_VERSION_2).failingOnlyWith(), () -> readExtended(original));
        stepper.step(SteppedProvider.on(Op.SETATTR, target), () -> {
            trySetting(target, "unix:uid", unix.get("uid"));
            trySetting(target, "unix:gid", unix.get("gid"));
            Files.setAttribute(unwrap(target), "unix:mode", unix.get("mode"));
            extended.forEach((name, value) -> trySetting(target, "user:" + name, value));
            return true;
        });
        stepper.readTimes();
        new Times(stepper, target).set(original.lastModifiedTime(), original.lastAccessTime());
    }

    private static boolean trySetting(Path target, String attribute, @Nullable Object value) {
        try {
            Files.setAttribute(unwrap(target), attribute, value);
            return true;
        } catch (IOException passedOverAsJavaDoes) {
            return false;
        }
    }
}
