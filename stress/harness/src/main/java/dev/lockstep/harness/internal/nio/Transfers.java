package dev.lockstep.harness.internal.nio;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import dev.lockstep.harness.internal.stepper.Stepper;
import java.io.IOException;
import java.nio.channels.FileChannel;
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

    /** Returns false if there is nothing to move. */
    static boolean clearTheWayForMove(Path source, Path target, List<CopyOption> options) throws IOException {
        return clearTheWay(Files.readAttributes(source, BasicFileAttributes.class, NOFOLLOW_LINKS), target, options);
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
                from.transferTo(0, Long.MAX_VALUE, to);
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
