package dev.lockstep.harness;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.FileChannel;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.FileTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** What a JVM actor can observe beyond names and bytes. */
@ExtendWith(Lockstep.class)
class JvmKindsTest {
    private static Program<Path> creates(String name) {
        return context -> Files.createFile(context.root().resolve(name));
    }

    private static List<String> names(DirectoryStream<Path> entries) {
        List<String> names = new ArrayList<>();
        entries.forEach(entry -> names.add(entry.getFileName().toString()));
        return names;
    }

    private static final Program<List<String>> LISTS_AFTER_A_PAUSE = context -> {
        try (DirectoryStream<Path> entries = Files.newDirectoryStream(context.root())) {
            context.pause("open");
            return names(entries);
        }
    };

    private static Set<String> resultsOf(String actor, Exploration exploration) {
        Set<String> results = new TreeSet<>();
        exploration
                .atEnd(
                        "record",
                        state -> results.add(state.result(actor, Object.class).toString()))
                .progress(line -> {})
                .verify();
        return results;
    }

    @Test
    void aDirectoryIsReadWhenItsFirstEntryIsAskedFor(Stage stage) {
        var lister = stage.actor("lister", LISTS_AFTER_A_PAUSE).runUntil(StepMatcher.pause("open"));
        stage.actor("maker", creates("late")).runToExit();

        assertThat(lister.finish()).as("the late listing").containsExactly("late");
    }

    @Test
    void aScriptStopsBeforeThatReadOnlyIfItCountsEveryStep(Stage stage) {
        var released = stage.actor("released", LISTS_AFTER_A_PAUSE);
        released.step();
        released.step();
        assertThat(released.step().op()).isEqualTo(Op.EXIT);

        var exact = stage.countingEveryStep().actor("exact", LISTS_AFTER_A_PAUSE);
        exact.step();
        exact.step();
        assertThat(exact.step().op()).isEqualTo(Op.READ);
    }

    @Test
    void aListingShowsTheOrderOfTwoActorsCreates() {
        assumeTrue(Files.isWritable(Path.of("/dev/shm")), "needs tmpfs, which lists by the order of the creates");
        Exploration race = Exploration.named("order")
                .actor("a", creates("x"))
                .actor("b", creates("y"))
                .actor("lister", LISTS_AFTER_A_PAUSE);

        assertThat(resultsOf("lister", race)).as("the listings").contains("[x, y]", "[y, x]");

        race.atEnd(
                "x is first",
                state -> assertThat(state.result("lister", List.class)).isNotEqualTo(List.of("y", "x")));
        Finding finding = race.run().finding().orElseThrow();
        assertThat(finding.schedule()).startsWith("@2 @unsorted ");
        assertThat(race.replay(finding.schedule()).finding()).contains(finding);
    }

    @Test
    void anInvariantThatComparesTimesSeesBothOrders() {
        Exploration race = Exploration.named("times")
                .actor("a", creates("x"))
                .actor("b", creates("y"))
                .atEnd(
                        "y is newer",
                        state -> assertThat(
                                        Files.getLastModifiedTime(state.root().resolve("y"))
                                                .toMillis())
                                .isGreaterThan(
                                        Files.getLastModifiedTime(state.root().resolve("x"))
                                                .toMillis()));

        assertThat(race.run().finding()).map(Finding::schedule).contains("b* a*");
    }

    @Test
    void anActorThatComparesTimesMakesTheirStepsConflict() {
        Exploration race = Exploration.named("times")
                .untraced()
                .setup(root -> Files.setLastModifiedTime(Files.createFile(root.resolve("old")), FileTime.fromMillis(0)))
                .actor("a", context -> {
                    Path stamp = Files.createFile(context.root().resolve("stamp"));
                    context.pause("between");
                    FileTime written = Files.getLastModifiedTime(context.root().resolve("old"));
                    return written.toMillis() == 0
                            ? "never"
                            : written.compareTo(Files.getLastModifiedTime(stamp)) > 0 ? "after" : "before";
                })
                .actor(
                        "b",
                        context -> Files.writeString(
                                context.root().resolve("old"), "", StandardOpenOption.TRUNCATE_EXISTING));

        assertThat(resultsOf("a", race)).containsExactly("after", "before", "never");
    }

    private static Program<String> locksBytes(int first, int second) {
        return context -> {
            try (FileChannel file = FileChannel.open(context.root().resolve("file"), StandardOpenOption.WRITE)) {
                file.lock(first, 1, false);
                file.lock(second, 1, false);
                return "both";
            } catch (IOException e) {
                return e.getMessage();
            }
        };
    }

    @Test
    void ofTwoJvmsThatWaitForEachOthersBytesOneIsRefused() {
        assumeTrue(Files.isDirectory(Path.of("/proc/self/fdinfo")), "needs Linux's lists of locks");
        Exploration race = Exploration.named("cycle")
                .setup(root -> Files.createFile(root.resolve("file")))
                .actor("a", locksBytes(0, 1))
                .actor("b", locksBytes(1, 0));

        assertThat(resultsOf("a", race)).containsExactly("Resource deadlock avoided", "both");
    }

    @Test
    void aDiskThatRefusedOneByteStaysFull(Stage stage) {
        var writer = stage.actor("writer", context -> {
            try (OutputStream out = Files.newOutputStream(context.root().resolve("log"))) {
                try {
                    out.write('a');
                } catch (IOException full) {
                    out.write('b');
                }
            }
        });
        writer.runUntil(StepMatcher.write("log")).failNext(IoError.ENOSPC);

        assertThat(writer.runToOutcome()).isInstanceOf(Outcome.Threw.class);
        assertThat(stage.root().resolve("log")).isEmptyFile();
    }
}
