package dev.lockstep.harness;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.argumentSet;

import java.io.File;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.io.Serializable;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** What untraced JVM actors do outside the root, where nothing is a step. */
class JvmOutsideTest {
    private static final Use READS = file -> Files.readString(file);
    private static final Use LISTS = file -> file.getParent().toFile().list();
    private static final Use MAKES_ITS_OWN = file -> Files.delete(Files.createTempFile(file.getParent(), "", ""));

    private Path shared;

    private interface Use extends Serializable {
        void of(Path file) throws IOException;
    }

    @BeforeEach
    void makeFiles(@TempDir Path directory) throws IOException {
        shared = Files.writeString(directory.toRealPath().resolve("shared"), "text");
        Files.createSymbolicLink(directory.resolve("link"), shared);
    }

    private static Arguments pair(String name, Use first, Use second) {
        return argumentSet(name, first, second);
    }

    static Stream<Arguments> meetings() {
        return Stream.of(
                pair("write", file -> Files.writeString(file, "new"), READS),
                pair("stream", file -> new FileOutputStream(file.toFile()).close(), READS),
                pair("random access", file -> new RandomAccessFile(file.toFile(), "rw").close(), READS),
                pair("through a link", file -> Files.writeString(file.resolveSibling("link"), "new"), READS),
                pair("time", file -> Files.setLastModifiedTime(file, FileTime.fromMillis(0)), READS),
                pair("time in java.io", file -> file.toFile().setLastModified(0), READS),
                pair(
                        "mode",
                        file -> Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rw-------")),
                        READS),
                pair(
                        "rename",
                        file -> Files.move(Files.createTempFile(file.getParent(), "", ""), file, ATOMIC_MOVE),
                        READS),
                pair(
                        "rename in java.io",
                        file -> File.createTempFile("new", "", file.getParent().toFile())
                                .renameTo(file.toFile()),
                        READS),
                pair(
                        "lock directory",
                        file -> {
                            File lock = new File(file + ".lock");
                            lock.mkdir();
                            lock.delete();
                        },
                        file -> Files.exists(Path.of(file + ".lock"))),
                pair("listing in java.io", MAKES_ITS_OWN, LISTS),
                pair(
                        "listing",
                        MAKES_ITS_OWN,
                        file -> Files.list(file.getParent()).close()));
    }

    static Stream<Arguments> strangers() {
        return Stream.of(
                pair("two readers", READS, file -> new RandomAccessFile(file.toFile(), "r").close()),
                pair("a file each", MAKES_ITS_OWN, MAKES_ITS_OWN),
                pair("a change that fails", file -> Files.createDirectories(file.getParent()), READS),
                pair(
                        "a device",
                        file -> new FileOutputStream("/dev/null").close(),
                        file -> new FileOutputStream("/dev/null").close()));
    }

    private List<String> gapsOf(Use first, Use second) {
        return gaps(
                Exploration.named("outside").actor("a", using(first, shared)).actor("b", using(second, shared)));
    }

    private static Program<Path> using(Use use, Path file) {
        return context -> {
            Files.exists(context.root());
            use.of(file);
            return file;
        };
    }

    private static List<String> gaps(Exploration exploration) {
        ExplorationResult result = exploration.untraced().progress(line -> {}).run();
        assertThat(result.finding()).isEmpty();
        return result.gaps();
    }

    @ParameterizedTest
    @MethodSource("meetings")
    void actorsThatMeetThereAreAGap(Use first, Use second) {
        assertThat(gapsOf(first, second))
                .as("the gaps of a meeting")
                .anyMatch(gap -> gap.contains("share " + shared.getParent()));
    }

    @ParameterizedTest
    @MethodSource("strangers")
    void actorsThatCannotAffectEachOtherAreNone(Use first, Use second) {
        assertThat(gapsOf(first, second)).isEmpty();
    }

    /** Gets a stepped path beside the root, and a name for it in the root. */
    private interface Arrival extends Serializable {
        void bring(Path draft, Path target) throws IOException;
    }

    private static List<String> gapsOf(Arrival arrival) {
        return gaps(Exploration.named("arrival").actor("a", context -> {
            Path folder = Files.createTempDirectory(context.root().resolveSibling("out"), "");
            arrival.bring(folder.resolve("draft"), context.root().resolve("file"));
        }));
    }

    private static Arguments arrival(String name, Arrival arrival) {
        return argumentSet(name, arrival);
    }

    private static Arrival whileOpen(Arrival arrival) {
        return (draft, target) -> {
            try (var file = new RandomAccessFile(draft.toString(), "rw")) {
                file.getChannel().lock();
                arrival.bring(draft, target);
            }
        };
    }

    static Stream<Arguments> arrivals() {
        return Stream.of(
                arrival("moved", whileOpen((draft, target) -> Files.move(draft, target))),
                arrival("linked", whileOpen((draft, target) -> Files.createLink(target, draft))),
                arrival("with its directory", whileOpen((draft, target) -> Files.move(draft.getParent(), target))),
                arrival("mapped", (draft, target) -> {
                    ByteBuffer map;
                    try (var file = new RandomAccessFile(draft.toString(), "rw")) {
                        map = file.getChannel().map(FileChannel.MapMode.READ_WRITE, 0, 1);
                    }
                    Files.move(draft, target);
                    map.get();
                }));
    }

    @ParameterizedTest
    @MethodSource("arrivals")
    void aFileThatComesIntoTheRootWhileOpenIsAGap(Arrival arrival) {
        assertThat(gapsOf(arrival)).as("the gaps of an arrival").anyMatch(gap -> gap.contains("holds open"));
    }

    @Test
    void oneThatWasClosedFirstIsNone() {
        assertThat(gapsOf((draft, target) -> {
                    new FileOutputStream(draft.toString()).close();
                    Files.move(draft, target);
                }))
                .isEmpty();
    }
}
