package dev.lockstep.harness;

import static dev.lockstep.harness.fixtures.Adders.assertPasses;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.reflect.Method;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.SecureDirectoryStream;
import java.nio.file.StandardCopyOption;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The JDK answers an actor as it would without the harness. */
class JdkBehaviourTest {
    private static Exploration untraced(Role<?> role) {
        return Exploration.named("jdk").progress(line -> {}).untraced().actor("a", role);
    }

    private static Exploration tracedIfNeeded(Procedure procedure) {
        assumeTrue(Shell.obstacle().isEmpty(), "needs ptrace");
        return Exploration.named("jdk")
                .setup(root -> Files.writeString(root.resolve("n"), "0"))
                .actor("a", procedure);
    }

    private static void removeSecurely(Context context) throws IOException {
        try (var listing = (SecureDirectoryStream<Path>) Files.newDirectoryStream(context.root())) {
            listing.deleteFile(context.root().resolve("n").getFileName());
        }
    }

    @Test
    @Tag("stress")
    void aListingIsSecure() {
        assertPasses(tracedIfNeeded(JdkBehaviourTest::removeSecurely)
                .atEnd("it is gone", state -> assertThat(state.root()).isEmptyDirectory()));
    }

    @Test
    void withoutTracingItWorksAndIsAGap() {
        ExplorationResult result = untraced(Role.of(JdkBehaviourTest::removeSecurely))
                .setup(root -> Files.createFile(root.resolve("n")))
                .atEnd("it is gone", state -> assertThat(state.root()).isEmptyDirectory())
                .run();

        assertThat(result.finding()).isEmpty();
        assertThat(result.gaps())
                .as("the gaps of a secure listing")
                .anyMatch(gap -> gap.contains("SecureDirectoryStream"));
    }

    @Test
    void aCopyThatFailsLeavesNoTarget() {
        Set<String> ends = new HashSet<>();

        assertPasses(untraced(Role.of(context -> Files.copy(
                        context.root().resolve("from"), context.root().resolve("to"))))
                .setup(root -> Files.writeString(root.resolve("from"), "whole"))
                .errorAtEachStep("a", IoError.ENOSPC, IoError.EIO)
                .atEnd("any", state -> {
                    Path to = state.root().resolve("to");
                    ends.add(Files.exists(to) ? Files.readString(to) : "absent");
                }));

        assertThat(ends).containsOnly("whole", "absent");
    }

    @Test
    @Tag("stress")
    void aPlainPathCanBeMovedIntoTheRootAtomically() {
        assertPasses(tracedIfNeeded(context -> {
                    Path draft = Files.writeString(Path.of(context.root().resolveSibling("out") + "/draft"), "1");
                    Files.move(draft, context.root().resolve("n"), StandardCopyOption.ATOMIC_MOVE);
                })
                .atEnd(
                        "it has arrived",
                        state -> assertThat(state.root().resolve("n")).hasContent("1")));
    }

    @Test
    @Tag("stress")
    void aPlainPathEqualsOneFromTheRoot() {
        assertPasses(tracedIfNeeded(context -> {
            Files.exists(context.root());
            assertThat(Path.of(context.root() + "/n").startsWith(context.root()))
                    .isTrue();
        }));
    }

    @Test
    void comparingTwoPathsFromTheRootNeedsNoTracing() {
        Procedure compares = context -> {
            Files.exists(context.root());
            assertThat(context.root().resolve("n").getParent().equals(context.root()))
                    .isTrue();
        };

        ExplorationResult result = assertPasses(tracedIfNeeded(compares));

        assertThat(result.toString()).as("a pass that was not traced").doesNotContain("stalls");
    }

    @Test
    void norDoesJacksonsSeedFromTheClock() {
        Procedure parses = context -> {
            new ObjectMapper().readTree(Files.readAllBytes(context.root().resolve("n")));
        };

        ExplorationResult result = assertPasses(tracedIfNeeded(parses));

        assertThat(result.toString()).as("a pass that was not traced").doesNotContain("stalls");
    }

    @Test
    void aFileCanBeMovedInFromAnotherDevice(@TempDir Path elsewhere) {
        String name = elsewhere.resolve("draft").toString();

        assertPasses(untraced(Role.of(context -> {
                    Path draft = Files.writeString(context.root().resolve(name), "text");
                    Files.move(draft, context.root().resolve("n"));
                }))
                .atEnd("it has arrived", state -> {
                    assertThat(state.root().resolve("n")).hasContent("text");
                    assertThat(elsewhere).isEmptyDirectory();
                }));
    }

    @Test
    @Tag("stress")
    void aFileCanBeMappedInAnArena() {
        assumeTrue(Runtime.version().feature() >= 22, "needs arenas");

        assertPasses(tracedIfNeeded(context -> {
            Class<?> arena = Class.forName("java.lang.foreign.Arena");
            Method map = FileChannel.class.getMethod("map", FileChannel.MapMode.class, long.class, long.class, arena);
            try (FileChannel file = FileChannel.open(context.root().resolve("n"));
                    var own = (AutoCloseable) arena.getMethod("ofConfined").invoke(null)) {
                map.invoke(file, FileChannel.MapMode.READ_ONLY, 0, 1, own);
            }
        }));
    }

    private static void leaveItToAHook(Context context) throws IOException {
        Path pid = Files.createFile(context.root().resolve("pid"));
        Runtime.getRuntime().addShutdownHook(new Thread(() -> {
            try {
                Files.delete(pid);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }));
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aShutdownHookRuns(boolean fresh) {
        Procedure program = JdkBehaviourTest::leaveItToAHook;

        assertPasses(untraced(fresh ? Role.inFreshJvm(program) : Role.of(program))
                .atEnd("it is gone", state -> assertThat(state.root()).isEmptyDirectory()));
    }

    @Test
    void version1SkipsIt() {
        ExplorationResult result = untraced(Role.inFreshJvm(JdkBehaviourTest::leaveItToAHook))
                .atEnd("it is gone", state -> assertThat(state.root()).isEmptyDirectory())
                .replay("a*2");

        assertThat(result.toString()).startsWith("Violated: it is gone");
    }

    @Test
    @Tag("stress")
    void aFileIsDeletedOnExit() {
        assertPasses(tracedIfNeeded(context -> {
                    context.root().resolve("n").toFile().deleteOnExit();
                })
                .atEnd("it is gone", state -> assertThat(state.root()).isEmptyDirectory()));
    }

    /** Closes "lock" by a name that it has lost, and another file. */
    private static Exploration closing() {
        return untraced(Role.of(context -> {
                    FileChannel other = FileChannel.open(context.root().resolve("other"), CREATE, WRITE);
                    FileChannel twin = FileChannel.open(context.root().resolve("twin"), CREATE, WRITE);
                    Files.move(
                            context.root().resolve("twin"),
                            context.root().resolve("lock"),
                            StandardCopyOption.ATOMIC_MOVE);
                    FileChannel lock = FileChannel.open(context.root().resolve("lock"), WRITE);
                    lock.lock();
                    other.close();
                    twin.close();
                    lock.close();
                }))
                .atEnd("it shows the trace", state -> assertThat(state.root()).isEmptyDirectory());
    }

    private static List<String> closesIn(ExplorationResult result) {
        return result.finding().orElseThrow().trace().steps().stream()
                .filter(step -> step.op() == Op.CLOSE)
                .map(Step::path)
                .toList();
    }

    @Test
    void onlyACloseThatCanReleaseALockIsAStep() {
        ExplorationResult result = closing().run();

        assertThat(closesIn(result)).as("the closes that are steps").containsExactly("twin", "lock");
        assertThat(result.finding().orElseThrow().schedule()).startsWith("@2 ");
    }

    @Test
    void version1CountsEveryCloseAfterALock() {
        assertThat(closesIn(closing().replay("a*9")))
                .as("the closes of version 1")
                .containsExactly("other", "twin", "lock");
    }

    @Test
    void aLongFindingKeepsTheStepsThatMatterWithTheirLines() {
        String finding = untraced(Role.of(context -> {
                    for (int look = 0; look < 200; look++) {
                        Files.exists(context.root().resolve("absent"));
                    }
                    Files.createDirectory(context.root().resolve("made"));
                }))
                .atEnd("nothing is made", state -> assertThat(state.root()).isEmptyDirectory())
                .run()
                .toString();

        assertThat(finding)
                .containsPattern("201  mkdir made +JdkBehaviourTest.java:[0-9]+\n")
                .contains("199 steps that changed nothing are left out");
    }
}
