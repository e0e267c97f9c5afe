package dev.lockstep.harness.internal.nio;

import static dev.lockstep.harness.internal.nio.SteppedFileSystem.text;
import static dev.lockstep.harness.internal.nio.SteppedFileSystem.unwrap;
import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import dev.lockstep.harness.Op;
import dev.lockstep.harness.internal.driver.Operation;
import dev.lockstep.harness.internal.stepper.Stepper;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.AtomicMoveNotSupportedException;
import java.nio.file.CopyOption;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileAttribute;
import java.nio.file.attribute.PosixFileAttributes;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Objects;
import java.util.Set;

/** {@code Files.copy} and a {@code Files.move} that is not atomic, as the separate steps that they really are. */
final class Transfers {
    private Transfers() {}

    static void move(Stepper stepper, Path source, Path target, List<CopyOption> options) throws IOException {
        boolean atomic = options.contains(StandardCopyOption.ATOMIC_MOVE);
        if (!atomic
                && !clearTheWay(
                        Files.readAttributes(source, BasicFileAttributes.class, NOFOLLOW_LINKS), target, options)) {
            return;
        }
        try {
            stepper.name(
                    Operation.between(Op.RENAME, text(source), text(target)),
                    () -> Files.move(unwrap(source), unwrap(target), StandardCopyOption.ATOMIC_MOVE));
        } catch (AtomicMoveNotSupportedException betweenDevices) {
            if (atomic) {
                throw betweenDevices;
            }
            copy(stepper, source, target, List.of(StandardCopyOption.COPY_ATTRIBUTES, NOFOLLOW_LINKS));
            undoingOnFailure(stepper, target, () -> {
                Files.delete(source);
                return true;
            });
        }
    }

    /** The JDK removes the target of a transfer that fails, and does not mind if that fails too. */
    private static void undoingOnFailure(Stepper stepper, Path target, Stepper.Action<?> work) throws IOException {
        try {
            work.run();
        } catch (IOException failure) {
            try {
                stepper.step(
                        SteppedProvider.on(Op.DELETE, target).with(Operation.Flag.SINCE_VERSION_2),
                        () -> stepper.dialect().version() > 1 && Files.deleteIfExists(unwrap(target)));
            } catch (IOException alsoFailed) {
                failure.addSuppressed(alsoFailed);
            }
            throw failure;
        }
    }

    static void copy(Stepper stepper, Path source, Path target, List<CopyOption> options) throws IOException {
        LinkOption[] links = options.contains(NOFOLLOW_LINKS) ? new LinkOption[] {NOFOLLOW_LINKS} : new LinkOption[0];
        CopiedAttributes kept = options.contains(StandardCopyOption.COPY_ATTRIBUTES)
                ? new CopiedAttributes(stepper, source, links)
                : null;
        PosixFileAttributes original =
                kept == null ? Files.readAttributes(source, PosixFileAttributes.class, links) : kept.original;
        if (!clearTheWay(original, target, options)) {
            return;
        }
        if (original.isSymbolicLink()) {
            Files.createSymbolicLink(target, Files.readSymbolicLink(source));
            return;
        }
        FileAttribute<?> permissions = PosixFilePermissions.asFileAttribute(original.permissions());
        if (original.isDirectory()) {
            Files.createDirectory(target, permissions);
        } else {
            try (FileChannel from = FileChannel.open(source);
                    FileChannel to = FileChannel.open(
                            target, Set.of(StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE), permissions)) {
                undoingOnFailure(stepper, target, () -> from.transferTo(0, Long.MAX_VALUE, to));
            }
        }
        if (kept != null) {
            kept.giveTo(target);
        }
    }

    private static boolean clearTheWay(BasicFileAttributes source, Path target, List<CopyOption> options)
            throws IOException {
        BasicFileAttributes present;
        try {
            present = Files.readAttributes(target, BasicFileAttributes.class, NOFOLLOW_LINKS);
        } catch (IOException takenForAbsentAsJavaDoes) {
            return true;
        }
        if (Objects.equals(present.fileKey(), source.fileKey())) {
            return false;
        }
        if (!options.contains(StandardCopyOption.REPLACE_EXISTING)) {
            throw new FileAlreadyExistsException(target.toString());
        }
        Files.delete(target);
        return true;
    }
}
