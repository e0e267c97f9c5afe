package dev.lockstep.harness.internal.ptrace;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.lockstep.harness.fixtures.Setting;
import dev.lockstep.harness.internal.driver.Deadline;
import dev.lockstep.harness.internal.driver.VirtualClock;
import dev.lockstep.harness.internal.driver.World;
import dev.lockstep.harness.internal.ptrace.process.ShellCommand;
import dev.lockstep.harness.internal.run.RunDirectories;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeoutException;
import java.util.function.ObjIntConsumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@ExtendWith(NeedsPtrace.class)
@Tag("stress")
class SetUpsTest {
    private static final String SHOW =
            "find . -printf '%p %m %n %s %A@ %T@ %C@\\n'; stat -c %w * */*; find . -type f | xargs cat; find . -printf '%A@\\n'; date +%s%N";

    @TempDir
    Path directory;

    private int runs;

    /** Returns all that a program sees after each of five set-ups. */
    private List<String> seenAfter(String setUp, ObjIntConsumer<World> before) throws Exception {
        var origin = new VirtualClock.Origin.Fixed(Instant.now());
        var setUps = new SetUps();
        List<String> seen = new ArrayList<>();
        try (RunDirectories run = RunDirectories.create()) {
            for (int round = 0; round < 5; round++) {
                run.empty();
                try (World world = World.around(run.root(), origin, Deadline.NONE)) {
                    before.accept(world, round);
                    setUps.fill(run.root(), world, () -> {
                        runs++;
                        shell(setUp, run, world);
                    });
                    // As a search does, before the first step.
                    try (Stream<Path> all = Files.walk(run.root())) {
                        all.forEach(path -> {});
                    }
                    seen.add(shell(SHOW, run, world));
                }
            }
        }
        return seen;
    }

    private static String shell(String command, RunDirectories run, World world) {
        Path log = run.out().resolve("log" + command.length());
        try {
            Script.run("test", new ShellCommand(command, run.root(), Map.of(), log, log), world, Duration.ofMinutes(1));
        } catch (TimeoutException e) {
            throw new AssertionError(e);
        }
        return NativeActor.tail(log, 10_000);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "mkdir d; echo 1 > d/f",
                "echo 1 > z; sleep 5; mkdir d; echo 2 > d/a; mv z d/z; cat d/a; chmod 400 d/z; touch -t 202001010000 d/old; date > when",
                "mkdir -p a/b; echo 1 > a/b/f; echo 2 > g; mv a c; echo 3 >> g; ls c; rm g"
            })
    void aCopyShowsWhatTheSetUpHasLeft(String setUp) throws Exception {
        assumeTrue(Files.isWritable(Path.of("/dev/shm")), "the order of a listing is that of tmpfs");

        List<String> seen = seenAfter(setUp, (world, round) -> {});

        assertThat(seen).as("what each schedule sees").containsOnly(seen.get(0));
        assertThat(runs).isEqualTo(2);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "mkdir d; echo $$ > d/f",
                "mkdir d; : > d/f; ln d/f g",
                "mkdir d; truncate -s 99999 d/f",
                "mkdir d; ln -s f d/g",
                "mkdir d; touch -d 2400-01-01 d/f",
                "mkdir d; : > d/f; echo >> ELSEWHERE"
            })
    void whatCannotBeCopiedRunsEachTime(String setUp) throws Exception {
        seenAfter(setUp.replace("ELSEWHERE", directory.resolve("log").toString()), (world, round) -> {});

        assertThat(runs).as("the runs of the set-up").isEqualTo(5);
    }

    @Test
    void onADiskThatUsesInodeNumbersAgainItRunsEachTime() throws Exception {
        assumeTrue(!Files.getFileStore(directory).type().equals("tmpfs"), "needs a temporary directory on a disk");
        try (var scratch = new Setting("lockstep.tmpdir", directory.toString())) {
            seenAfter("mkdir d; : > d/f", (world, round) -> {});
        }

        assertThat(runs).as("the runs of the set-up").isEqualTo(5);
    }

    @Test
    void aSetUpSeesWhatAnEarlierScheduleHasChangedElsewhere() throws Exception {
        Path flag = directory.resolve("flag");

        List<String> seen = seenAfter("mkdir d; ls " + directory + " > d/f", (world, round) -> {
            if (round == 3) {
                world.outside().changed(flag.toString());
            } else if (round == 4) {
                assertThat(flag.toFile().mkdir()).isTrue();
            }
        });

        assertThat(seen.get(4)).as("the last start").contains("flag");
    }

    @Test
    void aScheduleAtAnotherTimeGetsItsOwnSetUp() throws Exception {
        List<String> seen = seenAfter(
                "mkdir d; date +when%s > d/f",
                (world, round) -> {
                    if (round == 3) {
                        world.clock().runOff();
                    }
                });

        List<String> dates = seen.stream()
                .map(text -> text.replaceFirst("(?s).*(when\\d+).*", "$1"))
                .toList();
        assertThat(dates.get(3)).as("the date of the late schedule").isNotEqualTo(dates.get(0));
        assertThat(dates.get(4)).isEqualTo(dates.get(0));
    }
}
