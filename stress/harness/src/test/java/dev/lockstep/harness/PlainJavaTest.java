package dev.lockstep.harness;

import static dev.lockstep.harness.fixtures.Adders.assertLosesAnUpdate;
import static dev.lockstep.harness.fixtures.Adders.assertPasses;
import static dev.lockstep.harness.fixtures.Adders.racing;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.params.provider.Arguments.argumentSet;

import dev.lockstep.harness.fixtures.Adders;
import dev.lockstep.harness.fixtures.Adders.Adder;
import dev.lockstep.harness.fixtures.Counter;
import dev.lockstep.harness.fixtures.Naps;
import dev.lockstep.harness.internal.ptrace.NeedsPtrace;
import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.MappedByteBuffer;
import java.nio.channels.AsynchronousFileChannel;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Timer;
import java.util.TimerTask;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** A plain lambda's file operations are steps, however it reaches them. */
@Tag("stress")
@ExtendWith({NeedsPtrace.class, Lockstep.class})
class PlainJavaTest {
    private static Arguments way(String name, Adder adder) {
        return argumentSet(name, adder);
    }

    private static boolean addInPlace(File file) throws IOException {
        try (var n = new RandomAccessFile(file, "rw")) {
            int digit = n.read();
            n.seek(0);
            n.write(digit + 1);
            return true;
        }
    }

    static Stream<Arguments> ways() {
        return Stream.of(
                way("toFile", root -> addInPlace(root.resolve("n").toFile())),
                way("a string", root -> Adders.add(Path.of(root.toString()))),
                way("a thread", root -> {
                    var work = new FutureTask<>(() -> Adders.add(root));
                    new Thread(work).start();
                    return work.get();
                }),
                way(
                        "a pool that is never shut down",
                        root -> Executors.newFixedThreadPool(2)
                                .submit(() -> Adders.add(root))
                                .get()),
                way(
                        "a future",
                        root -> CompletableFuture.supplyAsync(() -> Adders.add(root))
                                .join()),
                way(
                        "a delayed future",
                        root -> CompletableFuture.supplyAsync(
                                        () -> Adders.add(root), CompletableFuture.delayedExecutor(1, TimeUnit.MINUTES))
                                .join()),
                way("a timer that outlasts the program", root -> {
                    new Timer()
                            .schedule(
                                    new TimerTask() {
                                        @Override
                                        public void run() {
                                            Adders.add(root);
                                        }
                                    },
                                    5000);
                    return true;
                }),
                way("an asynchronous channel", root -> {
                    try (var file = AsynchronousFileChannel.open(root.resolve("n"), READ, WRITE)) {
                        ByteBuffer digit = ByteBuffer.allocate(1);
                        file.read(digit, 0).get();
                        return file.write(ByteBuffer.wrap(new byte[] {(byte) (digit.get(0) + 1)}), 0)
                                        .get()
                                == 1;
                    }
                }),
                way("a map", root -> {
                    try (FileChannel file = FileChannel.open(root.resolve("n"), READ, WRITE)) {
                        MappedByteBuffer map = file.map(FileChannel.MapMode.READ_WRITE, 0, 1);
                        byte digit = map.get(0);
                        Naps.sleep(1);
                        map.put(0, (byte) (digit + 1));
                        return true;
                    }
                }),
                way(
                        "a child process",
                        root -> new ProcessBuilder("/bin/sh", "-c", "read n <n; printf $((n + 1)) 1<>n")
                                        .directory(root.toFile())
                                        .start()
                                        .waitFor()
                                == 0));
    }

    @ParameterizedTest
    @MethodSource("ways")
    void aLostUpdateIsFoundAndReplays(Adder adder) {
        Finding finding = assertLosesAnUpdate(racing(adder));

        assertThat(finding.schedule()).startsWith("@2 @traced ");
        assertThat(racing(adder).replay(finding.schedule()).finding()).isPresent();
    }

    @ParameterizedTest
    @MethodSource("ways")
    void theSameUnderALockPasses(Adder adder) {
        assertPasses(racing(root -> {
            // The exit releases it. The hook keeps it from the collector until then.
            FileChannel lock = FileChannel.open(root.resolve("lock"), CREATE, WRITE);
            lock.lock();
            Runtime.getRuntime().addShutdownHook(new Thread(lock::isOpen));
            return adder.add(root);
        }));
    }

    @Test
    void twoThreadsOfOneActorRace() {
        ExplorationResult result = Exploration.named("threads")
                .progress(line -> {})
                .setup(root -> Files.writeString(root.resolve("n"), "0"))
                .actor("a", context -> {
                    var other = CompletableFuture.supplyAsync(() -> Adders.add(context.root()));
                    return Adders.add(context.root()) && other.join();
                })
                .atEnd(
                        "both count",
                        state -> assertThat(state.root().resolve("n")).hasContent("2"))
                .run();

        assertThat(result.finding().orElseThrow().toString()).contains("both count", "a/1", "Adders.java:");
    }

    @Test
    void twoThreadsUnderAMonitorPass() {
        assertPasses(Exploration.named("monitor")
                .setup(root -> Files.writeString(root.resolve("n"), "0"))
                .actor("a", context -> {
                    Object monitor = new Object();
                    Supplier<Boolean> add = () -> {
                        synchronized (monitor) {
                            return Adders.add(context.root());
                        }
                    };
                    var other = CompletableFuture.supplyAsync(add);
                    return add.get() && other.join();
                })
                .atEnd(
                        "both count",
                        state -> assertThat(state.root().resolve("n")).hasContent("2")));
    }

    @Test
    void aCloseInJavaIoDropsAChannelsLock() {
        assertLosesAnUpdate(racing(root -> {
            try (FileChannel file = FileChannel.open(root.resolve("lock"), CREATE, WRITE)) {
                file.lock();
                new FileInputStream(root + "/lock").close();
                return Adders.add(root);
            }
        }));
    }

    @Test
    void theContextsLocksStillWait() {
        ExplorationResult result = Exploration.named("two locks")
                .progress(line -> {})
                .traced()
                .setup(root -> {
                    Files.createFile(root.resolve("x"));
                    Files.createFile(root.resolve("y"));
                })
                .actor("a", locking("x", "y"))
                .actor("b", locking("y", "x"))
                .run();

        assertThat(result.finding().orElseThrow().message()).contains("a waits at lock-ex y");
    }

    private static Procedure locking(String... names) {
        return context -> {
            for (String name : names) {
                context.flock(context.root().resolve(name)).lock(LockHandle.Mode.EXCLUSIVE);
            }
        };
    }

    @Test
    void aTracedStageStepsJavaIo(Stage stage) throws IOException {
        File n = Files.writeString(stage.traced().root().resolve("n"), "0").toFile();
        var slow = stage.actor("slow", context -> {
            context.pause("ready");
            context.note("adding");
            return addInPlace(n);
        });
        var quick = stage.actor("quick", context -> addInPlace(n));

        slow.runUntil(StepMatcher.step(Op.WRITE, "n"));
        quick.runToExit();

        assertThat(slow.finish()).isTrue();
        assertThat(n).hasContent("1");
        assertThat(stage.trace().noted("slow", "adding")).isTrue();
    }

    @Test
    void anUntracedStageRefusesATracedSchedule(Stage stage) {
        stage.actor("a", Counter.INCREMENT);

        assertThatThrownBy(() -> stage.play("@2 @traced a*")).hasMessageContaining("traced()");
    }

    @Test
    void aWorkerWithAPoolFromAStageIsNotTrustedWithASearch() {
        Procedure usesThePool = context -> {
            Files.exists(context.root());
            ForkJoinPool.commonPool().submit(() -> {}).get();
        };
        try (Stage stage = Stage.open("pool")) {
            stage.actor("a", usesThePool).runToExit();
        }
        List<String> progress = new ArrayList<>();

        Exploration.named("pool")
                .progress(progress::add)
                .actor("a", usesThePool)
                .run();

        assertThat(progress).as("what the search said").anyMatch(line -> line.contains("since a starts a thread"));
    }
}
