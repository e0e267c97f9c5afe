package dev.lockstep.harness;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.nio.file.StandardCopyOption.COPY_ATTRIBUTES;
import static java.nio.file.StandardCopyOption.REPLACE_EXISTING;
import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileAttribute;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

@ExtendWith(Lockstep.class)
class SteppedFilesTest {
    private static List<Callable<Object>> calls(Path root) {
        Path file = root.resolve("dir/a file");
        Path link = root.resolve("link");
        Path copy = root.resolve("copy");
        FileAttribute<?> owned = PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------"));
        return List.of(
                () -> Files.createDirectories(root.resolve("dir/deep/er"), owned),
                () -> Files.getPosixFilePermissions(root.resolve("dir")).size(),
                () -> Files.writeString(file, "one\n", CREATE_NEW),
                () -> Files.writeString(file, "two\n", CREATE_NEW),
                () -> Files.writeString(file, "two\n", APPEND),
                () -> Files.lines(file).toList(),
                () -> Files.createSymbolicLink(link, root.relativize(file)),
                () -> Files.readSymbolicLink(link),
                () -> Files.readSymbolicLink(file),
                () -> link.toRealPath(),
                () -> Files.isSameFile(link, file),
                () -> Files.readAttributes(link, BasicFileAttributes.class, NOFOLLOW_LINKS)
                        .isSymbolicLink(),
                () -> Files.newByteChannel(link, READ, NOFOLLOW_LINKS),
                () -> Files.setLastModifiedTime(file, FileTime.fromMillis(1000)),
                () -> Files.getLastModifiedTime(Files.copy(link, copy, COPY_ATTRIBUTES)),
                () -> Files.copy(file, copy),
                () -> Files.move(file, copy),
                () -> Files.move(root.resolve("none"), copy, ATOMIC_MOVE),
                () -> Files.readString(Files.move(file, copy, REPLACE_EXISTING)),
                () -> Files.getAttribute(Files.createLink(root.resolve("hard"), copy), "unix:nlink"),
                () -> useChannel(copy),
                () -> Files.newByteChannel(root.resolve("brief"), CREATE_NEW, WRITE, DELETE_ON_CLOSE)
                        .size(),
                () -> Files.deleteIfExists(Files.createTempFile(root, "a", ".tmp")),
                () -> Files.deleteIfExists(root.resolve("dir")),
                () -> Files.list(copy),
                () -> Files.size(copy.resolve("below")),
                () -> Files.walk(root).sorted().toList(),
                () -> Path.of(copy.toUri()),
                () -> root.getFileSystem().getPath("relative").toAbsolutePath().getFileName());
    }

    private static String useChannel(Path file) throws IOException {
        try (FileChannel channel = FileChannel.open(file, READ, WRITE)) {
            channel.position(1).write(new ByteBuffer[] {UTF_8.encode("AB"), UTF_8.encode("C")});
            channel.truncate(6).force(true);
            ByteBuffer tail = ByteBuffer.allocate(9);
            channel.read(tail, 2);
            var all = new ByteArrayOutputStream();
            channel.transferTo(0, 5, Channels.newChannel(all));
            return UTF_8.decode(tail.flip()) + " " + channel.position() + " " + channel.size() + all.toString(UTF_8);
        }
    }

    private static List<String> answers(Path root) {
        List<String> answers = new ArrayList<>();
        for (Callable<Object> call : calls(root)) {
            try {
                answers.add(call.call().toString());
            } catch (Exception e) {
                answers.add(e.toString());
            }
        }
        return answers.stream()
                .map(answer -> answer.replace(root.toString(), "ROOT"))
                .toList();
    }

    @Test
    void eachCallGivesTheAnswerOrExceptionOfTheDefaultFileSystem(Stage stage, @TempDir Path plain) throws IOException {
        assertThat(stage.actor("caller", context -> answers(context.root())).finish())
                .containsExactlyElementsOf(answers(plain.toRealPath()));
    }

    @Test
    void aMoveThatIsNotAtomicShowsTheMomentWithNoTarget(Stage stage) throws IOException {
        Files.createFile(stage.root().resolve("new"));
        Files.createFile(stage.root().resolve("old"));

        stage.actor(
                        "mover",
                        context -> Files.move(
                                context.root().resolve("new"), context.root().resolve("old"), REPLACE_EXISTING))
                .runUntil(StepMatcher.rename("old"));

        assertThat(stage.root().resolve("old")).doesNotExist();
    }
}
