package dev.lockstep.harness;

import static dev.lockstep.harness.fixtures.Adders.assertLosesAnUpdate;
import static dev.lockstep.harness.fixtures.Adders.assertPasses;
import static dev.lockstep.harness.fixtures.Adders.racing;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lockstep.harness.fixtures.Adders;
import dev.lockstep.harness.fixtures.Naps;
import dev.lockstep.harness.internal.ptrace.NeedsPtrace;
import java.io.File;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.MappedByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.Security;
import java.time.Duration;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.Timer;
import java.util.TimerTask;
import java.util.UUID;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A warm, traced JVM ends an actor as the end of its process would, and carries nothing of it into the next schedule. */
@Tag("stress")
@ExtendWith(NeedsPtrace.class)
class JvmEndingsTest {
    private static Exploration alone(Procedure procedure) {
        return Exploration.named("alone").progress(line -> {}).traced().actor("a", procedure);
    }

    private static List<String> namesIn(Path root) {
        return Stream.of(root.toFile().list()).sorted().toList();
    }

    @Test
    void aShutdownHookRacesWithOtherActors() {
        assertLosesAnUpdate(racing(root -> {
            Runtime.getRuntime().addShutdownHook(new Thread(() -> Adders.add(root)));
            return true;
        }));
    }

    @Test
    void aDaemonIsCutOffByTheExit() {
        Set<List<String>> ends = new HashSet<>();

        assertPasses(alone(context -> {
                    var daemon = new Thread(context.root().resolve("late").toFile()::mkdir);
                    daemon.setDaemon(true);
                    daemon.start();
                    Files.createFile(context.root().resolve("main"));
                })
                .atEnd("any", state -> ends.add(namesIn(state.root()))));

        assertThat(ends).containsOnly(List.of("main"), List.of("late", "main"));
    }

    @Test
    void aThreadThatIsNoDaemonIsWaitedFor() {
        assertPasses(alone(context -> {
                    new Thread(context.root().resolve("late").toFile()::mkdir).start();
                })
                .atEnd(
                        "it has finished",
                        state -> assertThat(namesIn(state.root())).containsOnly("late")));
    }

    @Test
    void anAssertionThatFailsOnAnotherThreadIsAViolation() {
        Procedure checks = context -> {
            Files.exists(context.root());
            Runnable failing = () -> {
                throw new AssertionError("the entry is gone");
            };
            new Thread(failing).start();
        };

        String result = alone(checks).run().toString();

        assertThat(result).as("the result of a thread's error").contains("the entry is gone");
    }

    private static TimerTask making(File directory) {
        return new TimerTask() {
            @Override
            public void run() {
                directory.mkdir();
            }
        };
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aDaemonsTimerNeverFiresAfterTheExit(boolean periodic) {
        assertPasses(alone(context -> {
                    File ghost = context.root().resolve("ghost").toFile();
                    new Timer(true).schedule(making(ghost), 90_000, periodic ? 90_000 : Long.MAX_VALUE / 4);
                    Naps.sleep(50_000);
                    Files.exists(context.root());
                })
                .stall(Duration.ZERO)
                .atEnd("no ghost", state -> assertThat(namesIn(state.root())).isEmpty()));
    }

    @Test
    void aKilledActorRunsNoFinallyBlockAndFreesItsLock() {
        Set<List<String>> ends = new HashSet<>();
        Procedure locks = context -> {
            new RandomAccessFile(context.root() + "/lock", "rw").getChannel().lock();
        };

        assertPasses(alone(context -> {
                    locks.runWithoutResult(context);
                    try {
                        Files.createFile(context.root().resolve("begun"));
                    } finally {
                        new File(context.root() + "/tidied").mkdir();
                    }
                })
                .killAtEachStep("a")
                .recovery("restart", locks, state -> ends.add(namesIn(state.root()))));

        assertThat(ends)
                .as("what the kills left")
                .containsOnly(List.of("lock"), List.of("begun", "lock"), List.of("begun", "lock", "tidied"));
    }

    @Test
    void aKilledActorWritesNoMoreToItsMap() {
        Set<String> ends = new HashSet<>();

        assertPasses(alone(context -> {
                    MappedByteBuffer map = FileChannel.open(context.root().resolve("n"), READ, WRITE)
                            .map(FileChannel.MapMode.READ_WRITE, 0, 1);
                    try {
                        Files.createFile(context.root().resolve("begun"));
                    } catch (IOException onlyWhileItIsCleared) {
                        map.put(0, (byte) '1');
                    }
                })
                .setup(root -> Files.writeString(root.resolve("n"), "0"))
                .killAtEachStep("a")
                .atEnd("any", state -> ends.add(Files.readString(state.root().resolve("n")))));

        assertThat(ends).as("what the map held").containsOnly("0");
    }

    @Test
    void anActorThatHasExitedNoLongerLives() {
        ExplorationResult result = Exploration.named("pid file")
                .progress(line -> {})
                .actor(
                        "owner",
                        context -> Files.createSymbolicLink(
                                context.root().resolve("pid"),
                                Path.of("" + ProcessHandle.current().pid())))
                .actor("sweep", context -> {
                    Path pid = context.root().resolve("pid");
                    return Files.isSymbolicLink(pid)
                            && ProcessHandle.of(Long.parseLong(
                                            Files.readSymbolicLink(pid).toString()))
                                    .isEmpty();
                })
                .atEnd(
                        "it seems to live",
                        state ->
                                assertThat(state.result("sweep", Boolean.class)).isFalse())
                .run();

        assertThat(result.toString()).as("a look at an ended actor").startsWith("Violated: it seems to live");
    }

    @Test
    void anExitOfTheJvmIsACrash() {
        ExplorationResult result = alone(context -> {
                    System.exit(7);
                })
                .run();

        assertThat(result.finding().orElseThrow().message()).contains("crashed: its JVM ended with exit code 7");
    }

    @Test
    void aChildThatOutlivesItsParentIsAGap() {
        ExplorationResult result = alone(context -> {
                    Files.exists(context.root());
                    new ProcessBuilder("cat").start();
                })
                .run();

        assertThat(result.gaps()).as("the gaps of a child").anyMatch(gap -> gap.contains("left a child process"));
    }

    @Test
    void anIdlePoolOfAnEarlierProgramKeepsNoLaterOneAlive() {
        assertPasses(alone(context -> {
            Executors.newSingleThreadExecutor()
                    .submit(() -> Files.createFile(context.root().resolve("first")))
                    .get();
        }));

        assertPasses(alone(context -> {
                    Files.createFile(context.root().resolve("data"));
                    Executors.newSingleThreadScheduledExecutor(work -> {
                                var daemon = new Thread(work);
                                daemon.setDaemon(true);
                                return daemon;
                            })
                            .schedule(() -> Files.createFile(context.root().resolve("late")), 1, TimeUnit.MINUTES);
                })
                .atEnd(
                        "the daemon ends with the program",
                        state -> assertThat(state.root().resolve("late")).doesNotExist()));
    }

    /** Security properties stand for a library's cache: they last as long as the JVM, and are not watched. */
    private static Exploration onFirstUse(Procedure once) {
        String key = UUID.randomUUID().toString();
        return alone(context -> {
            if (Security.getProperty(key) == null) {
                Security.setProperty(key, "filled");
                once.runWithoutResult(context);
            }
            Files.createFile(context.root().resolve("data"));
        });
    }

    @Test
    void aLibraryThatOnlyLooksOnItsFirstUseIsABound() {
        ExplorationResult result = assertPasses(onFirstUse(context -> {
            Files.getFileStore(context.root());
        }));

        assertThat(result.bound()).contains("libraries' caches filled");
    }

    @Test
    void soIsOneThatTimesTheFileSystem() {
        ExplorationResult result = assertPasses(onFirstUse(context -> {
            Path probe = context.root().resolve("probe-1234567890");
            for (Instant end = Instant.now().plusSeconds(3); Instant.now().isBefore(end); ) {
                Files.writeString(probe, "x");
            }
            Files.delete(probe);
        }));

        assertThat(result.bound()).contains("libraries' caches filled");
    }

    @Test
    void oneThatChangesAFileOnItsFirstUseIsAGap() {
        ExplorationResult result = onFirstUse(context -> {
                    Files.deleteIfExists(context.root().resolve("journal"));
                })
                .setup(root -> Files.createFile(root.resolve("journal")))
                .run();

        assertThat(result.gaps())
                .as("the gaps of a first use")
                .anyMatch(gap -> gap.contains("delete journal only the first time"));
    }
}
