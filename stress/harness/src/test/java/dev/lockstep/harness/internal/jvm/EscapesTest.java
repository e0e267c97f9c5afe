package dev.lockstep.harness.internal.jvm;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.argumentSet;

import dev.lockstep.harness.LockHandle;
import dev.lockstep.harness.Outcome;
import dev.lockstep.harness.Procedure;
import dev.lockstep.harness.Program;
import dev.lockstep.harness.internal.driver.ActorProcess;
import dev.lockstep.harness.internal.driver.Deadline;
import dev.lockstep.harness.internal.driver.JvmMode;
import dev.lockstep.harness.internal.driver.Launch;
import dev.lockstep.harness.internal.driver.VirtualClock;
import dev.lockstep.harness.internal.driver.World;
import dev.lockstep.harness.internal.stepper.Wire;
import dev.lockstep.harness.internal.worker.Parcel;
import java.io.File;
import java.io.FileInputStream;
import java.io.FileWriter;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.io.Serializable;
import java.net.URL;
import java.nio.channels.AsynchronousFileChannel;
import java.nio.file.FileStore;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.SecureDirectoryStream;
import java.nio.file.StandardWatchEventKinds;
import java.nio.file.attribute.PosixFileAttributeView;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import java.util.zip.ZipFile;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class EscapesTest {
    private static final String IO = "through java.io";
    private static final String NIO = "by a plain path";

    private Path root;
    private Path outside;

    /** Gets the stepped path of the file "n" in the root, and the name of a directory beside the root. */
    private interface Route extends Serializable {
        void take(Path n, String outside) throws Exception;
    }

    @BeforeEach
    void makeFiles(@TempDir Path directory) throws IOException {
        root = Files.createDirectory(directory.toRealPath().resolve("root"));
        outside = Files.createDirectory(directory.toRealPath().resolve("root-sibling"));
        Files.writeString(root.resolve("n"), "0");
        Files.createSymbolicLink(root.resolve("out"), outside);
        Files.createSymbolicLink(outside.resolve("link"), Path.of("../root"));
        Files.createSymbolicLink(outside.resolve("dangling"), root.resolve("new"));
        Files.createSymbolicLink(outside.resolve("loop"), Path.of("loop"));
        Files.createLink(outside.resolve("hard"), root.resolve("n"));
        Files.createLink(outside.resolve("twin"), Files.createFile(outside.resolve("own")));
    }

    private static Arguments route(String name, String gap, Route route) {
        return argumentSet(name, gap, route);
    }

    private static Path plain(Object path) {
        return Path.of(path.toString());
    }

    static Stream<Arguments> routes() {
        return Stream.of(
                route("writer", IO, (n, out) -> new FileWriter(n.toString()).close()),
                route("stream", IO, (n, out) -> new FileInputStream(n.toString()).close()),
                route("absent file", IO, (n, out) -> new File(n + "-absent").exists()),
                route("listing", IO, (n, out) -> new File(n.getParent().toString()).list()),
                route("random access", IO, (n, out) -> new RandomAccessFile(n.toString(), "r").close()),
                route("temporary file", IO, (n, out) -> File.createTempFile("tmp", "", new File(n.getParent() + ""))),
                route("rename in", IO, (n, out) -> new File(out, "own").renameTo(new File(n + "2"))),
                route("unspellable", IO, (n, out) -> new File(n + "\ud800").exists()),
                route("URL", IO, (n, out) -> new URL("file:" + n).openStream().close()),
                route("zip", "no step", (n, out) -> new ZipFile(n.toString()).close()),
                route("text", NIO, (n, out) -> Files.readString(plain(n))),
                route("existence", NIO, (n, out) -> Files.exists(plain(n))),
                route("copy", NIO, (n, out) -> Files.copy(plain(n), Path.of(out, "copy"))),
                route("URI", NIO, (n, out) -> Files.size(Path.of(n.toUri()))),
                route(
                        "relative",
                        NIO,
                        (n, out) -> Files.size(plain("").toAbsolutePath().relativize(plain(n)))),
                route("dots", NIO, (n, out) -> Files.size(Path.of(out, "../root/./n"))),
                route("link", NIO, (n, out) -> Files.size(Path.of(out, "link/n"))),
                route("dangling link", NIO, (n, out) -> Files.writeString(Path.of(out, "dangling"), "")),
                route("link out", NIO, (n, out) -> Files.size(plain(n.resolveSibling("out/own")))),
                route("hard link", NIO, (n, out) -> Files.size(Path.of(out, "hard"))),
                route(
                        "thread",
                        IO,
                        (n, out) -> CompletableFuture.runAsync(new File(n + "")::length)
                                .join()),
                route("plain watch", NIO, (n, out) -> {
                    try (var watcher = FileSystems.getDefault().newWatchService()) {
                        plain(n.getParent()).register(watcher, StandardWatchEventKinds.ENTRY_CREATE);
                    }
                }),
                route("open directory", "SecureDirectoryStream", (n, out) -> {
                    try (var stream = (SecureDirectoryStream<Path>) Files.newDirectoryStream(Path.of(out))) {
                        stream.newByteChannel(Path.of("../root/n"), Set.of()).close();
                    }
                }),
                route(
                        "child",
                        "child process",
                        (n, out) -> new ProcessBuilder("true").start().waitFor()),
                route(
                        "free space",
                        "space is free",
                        (n, out) -> Files.getFileStore(n).getUsableSpace()),
                route(
                        "any store",
                        "space is free",
                        (n, out) -> n.getFileSystem()
                                .getFileStores()
                                .iterator()
                                .next()
                                .getUnallocatedSpace()),
                route("asynchronous", "asynchronous", (n, out) -> AsynchronousFileChannel.open(n)),
                route("watch", "watch service", (n, out) -> n.getFileSystem().newWatchService()));
    }

    private Launch launch() {
        return new Launch(
                "a",
                root,
                outside,
                false,
                false,
                Duration.ofSeconds(30),
                World.around(root, VirtualClock.Origin.PRESENT, Deadline.NONE),
                JvmMode.UNTRACED);
    }

    private static Program<Void> program(Procedure procedure) {
        return context -> {
            procedure.runWithoutResult(context);
            return null;
        };
    }

    private ActorProcess start(boolean fresh, Procedure procedure) throws IOException {
        return new JvmDriver(program(procedure), fresh).start(launch());
    }

    private static List<String> gapsToTheEnd(ActorProcess actor) {
        try (actor) {
            while (actor.pending() != null) {
                actor.grant();
            }
            return new ArrayList<>(actor.takeUnmodelled());
        }
    }

    @ParameterizedTest
    @MethodSource("routes")
    void aRouteAroundTheStepsIsAGap(String gap, Route route) throws IOException {
        String beside = outside.toString();

        assertThat(gapsToTheEnd(start(false, context -> {
                    route.take(context.root().resolve("n"), beside);
                })))
                .anyMatch(text -> text.contains(gap));
    }

    @Test
    void aGapComesWithTheStepBeforeItAndNamesItsLineOnce() throws IOException {
        Path captured = root.resolve("n");
        try (ActorProcess actor = start(false, context -> {
            context.pause("before");
            for (int i = 0; i < 3; i++) {
                Files.size(captured);
            }
            context.pause("after");
        })) {
            actor.pending();
            assertThat(actor.takeUnmodelled()).isEmpty();
            actor.grant();
            assertThat(actor.takeUnmodelled()).singleElement().asString().contains(NIO, "(EscapesTest.java:");
        }
    }

    @Test
    void stepsLockHandlesAndOtherDirectoriesAreNoGaps() throws IOException {
        String beside = outside.toString();
        ActorProcess actor = start(true, context -> {
            // JNA starts a child process as it loads.
            com.sun.jna.NativeLibrary.getInstance("c");
            Path n = context.root().resolve("n");
            Files.copy(n, n.resolveSibling("copy"));
            Files.isHidden(n.toRealPath());
            Files.getFileAttributeView(n, PosixFileAttributeView.class).getOwner();
            FileStore store = Files.getFileStore(n);
            store.getBlockSize();
            store.getTotalSpace();
            context.flock(n).close();
            context.openLock(n, PlainLock::new).tryLock(LockHandle.Mode.SHARED);
            Files.size(Path.of(beside, "twin"));
            Files.exists(Path.of(beside, "loop"));
            new FileWriter(beside + "/log").close();
        });

        assertThat(gapsToTheEnd(actor)).isEmpty();
        assertThat(actor.outcome()).isEqualTo(new Outcome.Returned(null));
    }

    @Test
    void aLockHandleThatTheExitClosesIsNoGap() throws IOException {
        assertThat(gapsToTheEnd(start(false, context -> {
                    context.openLock(context.root().resolve("n"), PlainLock::new);
                })))
                .isEmpty();
    }

    private record PlainLock(Path path) implements LockHandle {
        @Override
        public boolean tryLock(Mode mode) {
            return path.toFile().exists();
        }

        @Override
        public boolean isCurrent() {
            return Files.exists(path);
        }

        @Override
        public void close() throws IOException {
            Files.size(path);
        }
    }

    @Test
    void aFinallyBlockThatEscapesAfterAModelledKillIsAGap() throws IOException {
        try (ActorProcess actor = start(false, context -> {
            try {
                context.pause("killed here");
            } finally {
                new File(context.root() + "/n").delete();
            }
        })) {
            actor.kill();
            assertThat(actor.takeUnmodelled()).singleElement().asString().contains(IO);
        }
    }

    @Test
    void aShutdownHookOfAFreshJvmIsWatched() throws IOException {
        assertThat(gapsToTheEnd(start(true, context -> {
                    Runtime.getRuntime().addShutdownHook(new Thread(new File(context.root() + "/n")::delete));
                })))
                .singleElement()
                .asString()
                .contains(IO);
    }

    @Test
    void aJvmWithoutTheHooksIsAGap() throws IOException {
        ClassPaths paths = ClassPaths.of(Set.of());

        byte[] idle = Parcel.pack(program(context -> {}), loader -> {});
        var job = new Wire.Job("a", root.toString(), 0, List.of(), true, JvmMode.UNTRACED, idle);
        var actor = new JvmActor(Worker.start(paths.base(), List.of()), launch(), job, paths.loader(), () -> {});
        actor.begin();

        assertThat(gapsToTheEnd(actor)).isNotEmpty().allMatch(gap -> gap.contains("cannot be watched"));
    }
}
