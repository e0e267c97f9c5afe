package dev.lockstep.harness.internal.nio;

import static dev.lockstep.harness.internal.nio.SteppedFileSystem.unwrap;

import dev.lockstep.harness.Op;
import dev.lockstep.harness.internal.driver.Operation;
import dev.lockstep.harness.internal.stepper.Stepper;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributeView;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileTime;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Sets a file's times as the JDK does. Given only one, it reads the other and writes it back, over any change between. */
final class Times {
    private final Stepper stepper;
    private final Path path;
    private final LinkOption[] options;
    private final BasicFileAttributeView real;

    Times(Stepper stepper, Path path, LinkOption... options) {
        this.stepper = stepper;
        this.path = path;
        this.options = options;
        real = Files.getFileAttributeView(unwrap(path), BasicFileAttributeView.class, options);
    }

    void set(@Nullable FileTime modified, @Nullable FileTime accessed) throws IOException {
        Optional<BasicFileAttributes> before = (modified == null) == (accessed == null) ? Optional.empty() : look();
        stepper.step(stepper.closingItsFile(SteppedProvider.on(Op.SETATTR, path, options)), () -> {
            if (before.isPresent() && stepper.dialect().version() > 1 && isStillThere(before.get())) {
                real.setTimes(
                        Objects.requireNonNullElse(modified, before.get().lastModifiedTime()),
                        Objects.requireNonNullElse(accessed, before.get().lastAccessTime()),
                        null);
            } else {
                real.setTimes(modified, accessed, null);
            }
            return true;
        });
    }

    /** Failures are left to the second step, so that version 1 counts the same steps as ever. */
    private Optional<BasicFileAttributes> look() {
        Operation stat = SteppedProvider.on(Op.STAT, path, options).with(Operation.Flag.SINCE_VERSION_2);
        try {
            return Optional.of(stepper.step(stat.failingOnlyWith(), real::readAttributes));
        } catch (IOException absent) {
            return Optional.empty();
        }
    }

    /** The JDK holds the file open, so it never gives one file's time to another that has taken the name. */
    private boolean isStillThere(BasicFileAttributes before) throws IOException {
        return Objects.equals(before.fileKey(), real.readAttributes().fileKey());
    }
}
