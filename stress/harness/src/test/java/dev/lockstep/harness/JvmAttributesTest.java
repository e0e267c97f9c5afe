package dev.lockstep.harness;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.nio.file.StandardCopyOption.COPY_ATTRIBUTES;
import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.WRITE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.abort;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributeView;
import java.nio.file.attribute.FileTime;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** Calls on attributes that are more than they seem. */
@ExtendWith(Lockstep.class)
class JvmAttributesTest {
    private static final long OLD = 1_000_000;
    private static final long USED = 2_000_000;

    private static final Program<Path> TOUCHES =
            context -> Files.setAttribute(context.root().resolve("file"), "lastAccessTime", FileTime.fromMillis(USED));
    private static final Program<Path> APPENDS =
            context -> Files.writeString(context.root().resolve("file"), "more", APPEND);

    private static Path makeOld(Path root) throws IOException {
        return Files.setLastModifiedTime(Files.writeString(root.resolve("file"), "text"), FileTime.fromMillis(OLD));
    }

    private static Exploration race(Program<?> toucher, Program<?> other) {
        return Exploration.named("touch")
                .setup(JvmAttributesTest::makeOld)
                .actor("toucher", toucher)
                .actor("other", other)
                .atEnd(
                        "the change shows",
                        state -> assertThat(
                                        Files.getLastModifiedTime(state.root().resolve("file"))
                                                .toMillis())
                                .isNotEqualTo(OLD))
                .progress(line -> {});
    }

    @Test
    void settingOneTimePutsTheOtherBackOverAWrite() {
        Program<Path> throughAView = context -> {
            Path file = context.root().resolve("file");
            Files.getFileAttributeView(file, BasicFileAttributeView.class)
                    .setTimes(null, FileTime.fromMillis(USED), null);
            return file;
        };
        for (Program<Path> toucher : List.of(TOUCHES, throughAView)) {
            assertThat(race(toucher, APPENDS).run().finding().map(Finding::kind))
                    .as("the finding of a time that was put back")
                    .contains(Finding.Kind.VIOLATION);
        }
    }

    @Test
    void butNeverOnAFileThatHasTakenTheName() {
        ExplorationResult result = race(
                        TOUCHES,
                        context -> Files.move(
                                Files.createFile(context.root().resolve("new")),
                                context.root().resolve("file"),
                                ATOMIC_MOVE))
                .run();

        assertThat(result.finding()).as("a finding that the JDK cannot give").isEmpty();
        assertThat(result.exhausted()).isTrue();
    }

    @Test
    void versionOneSetsATimeInOneStep() {
        assertThat(race(TOUCHES, APPENDS).replay("other* toucher toucher").finding())
                .as("the finding of an old schedule")
                .isEmpty();
    }

    @Test
    void aScriptCountsItAsOneStep(Stage stage) throws IOException {
        makeOld(stage.root());
        var toucher = stage.actor("toucher", TOUCHES);

        assertThat(List.of(toucher.step().op(), toucher.step().op())).containsExactly(Op.SETATTR, Op.EXIT);
    }

    @Test
    void settingATimeReleasesTheLocksOnTheFile(Stage stage) throws IOException {
        makeOld(stage.root());
        var holder = stage.actor("holder", context -> {
            try (FileChannel channel = FileChannel.open(context.root().resolve("file"), WRITE)) {
                channel.lock();
                context.pause("locked");
                TOUCHES.run(context);
                context.pause("touched");
            }
        });
        holder.runUntil(StepMatcher.pause("locked"));
        var waiter = stage.actor("waiter", context -> {
            try (FileChannel channel = FileChannel.open(context.root().resolve("file"), WRITE)) {
                channel.lock();
            }
        });
        waiter.runUntilBlocked();
        holder.runUntil(StepMatcher.pause("touched"));

        assertThat(waiter.isBlocked()).as("the waiter is still blocked").isFalse();
        waiter.runToExit();
    }

    @Test
    void aCopyHasTheAttributesThatTheJdkGivesIt(Stage stage) throws IOException {
        Path file = makeOld(stage.root());
        try {
            Files.setAttribute(file, "user:colour", new byte[] {7});
        } catch (IOException e) {
            abort("needs extended attributes: " + e);
        }
        Files.setAttribute(file, "unix:mode", 01640);
        Files.setAttribute(file, "lastAccessTime", FileTime.fromMillis(USED));

        stage.actor(
                        "copier",
                        context -> Files.copy(
                                context.root().resolve("file"), context.root().resolve("copy"), COPY_ATTRIBUTES))
                .runToExit();

        Path copy = stage.root().resolve("copy");
        assertThat(Files.readAttributes(copy, "user:*"))
                .as("the copy's extended attributes")
                .containsEntry("colour", new byte[] {7});
        assertThat(Files.readAttributes(copy, "unix:mode,lastAccessTime,lastModifiedTime"))
                .containsEntry("mode", Files.getAttribute(file, "unix:mode"))
                .containsEntry("lastAccessTime", FileTime.fromMillis(USED))
                .containsEntry("lastModifiedTime", FileTime.fromMillis(OLD));
    }

    @Test
    void aUriShowsWhetherADirectoryWasMadeFirst() {
        Set<Boolean> slashes = new HashSet<>();
        Exploration.named("URI")
                .actor(
                        "namer",
                        context -> context.root().resolve("folder").toUri().toString())
                .actor("maker", context -> Files.createDirectory(context.root().resolve("folder")))
                .atEnd(
                        "record",
                        state -> slashes.add(state.result("namer", String.class).endsWith("/")))
                .progress(line -> {})
                .verify();

        assertThat(slashes).containsOnly(true, false);
    }
}
