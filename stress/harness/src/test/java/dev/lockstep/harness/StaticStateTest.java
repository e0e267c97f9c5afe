package dev.lockstep.harness;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.argumentSet;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** A warm worker shows each program the static state of a fresh JVM. */
class StaticStateTest {
    /** Has no initializer. */
    private static final class Bare {
        static int count;
    }

    private static final class Kept {
        static final AtomicLong NUMBER = new AtomicLong();
        static final Map<String, List<String>> NESTED = new HashMap<>(Map.of("key", new ArrayList<>()));
        static final int[] ARRAY = {0};
        static final Random SEEDED = new Random(1);
        static final StringBuilder TEXT = new StringBuilder();
        static final Kept INSTANCE = new Kept();
        static final ThreadLocal<int[]> LOCAL = ThreadLocal.withInitial(() -> new int[1]);
        static final Pattern WORD = Pattern.compile("\\w+");
        static boolean first = true;

        int count;
    }

    private enum Singleton {
        INSTANCE;

        @SuppressWarnings("ImmutableEnumChecker")
        int count;
    }

    private static final class Native {
        static int count;

        @SuppressWarnings("UnusedMethod")
        static native void call();
    }

    private static Object runOnce(Program<?> program) {
        try (Stage stage = Stage.open("static state")) {
            return stage.actor("subject", program).finish();
        }
    }

    private static Arguments state(String name, Object fresh, Program<?> program) {
        return argumentSet(name, fresh, program);
    }

    static Stream<Arguments> states() {
        return Stream.of(
                state("counter", 1, context -> ++Bare.count),
                state("atomic", 1L, context -> Kept.NUMBER.incrementAndGet()),
                state("array", 1, context -> ++Kept.ARRAY[0]),
                state("seeded", new Random(1).nextLong(), context -> Kept.SEEDED.nextLong()),
                state("text", "x", context -> Kept.TEXT.append('x').toString()),
                state("instance", 1, context -> ++Kept.INSTANCE.count),
                state("enum", 1, context -> ++Singleton.INSTANCE.count),
                state("thread-local", 1, context -> ++Kept.LOCAL.get()[0]),
                state("property", "null", context -> String.valueOf(System.setProperty("example.seen", "yes"))),
                state("nested", 1, context -> {
                    Kept.NESTED.get("key").add("x");
                    return Kept.NESTED.get("key").size();
                }),
                state("flag", true, context -> {
                    boolean first = Kept.first;
                    Kept.first = false;
                    return first;
                }));
    }

    @ParameterizedTest
    @MethodSource("states")
    void noProgramSeesWhatTheLastOneLeft(Object fresh, Program<?> program) {
        assertThat(List.of(runOnce(program), runOnce(program), runOnce(program)))
                .as("what three programs in a row saw")
                .containsOnly(fresh);
    }

    @Test
    void stateThatIsOnlyReadCostsNoReload() {
        Program<String> reader = context -> {
            Kept.NESTED.keySet().forEach(key -> Kept.WORD.matcher(key).matches());
            return ProcessHandle.current().pid() + " " + System.identityHashCode(Kept.class);
        };

        assertThat(runOnce(reader)).isEqualTo(runOnce(reader));
    }

    @Test
    void aReloadShowsEachResourceOnce() {
        Program<Integer> counter = context -> ++Bare.count
                * Collections.list(
                                Bare.class.getClassLoader().getResources("dev/lockstep/harness/StaticStateTest.class"))
                        .size();

        assertThat(List.of(runOnce(counter), runOnce(counter))).containsOnly(1);
    }

    @Test
    @Tag("stress")
    void changedStateBesideNativeCodeTakesANewJvm() {
        Program<Long> counter =
                context -> ++Native.count * ProcessHandle.current().pid();
        Set<Object> processes = new HashSet<>(List.of(runOnce(counter), runOnce(counter)));

        assertThat(processes).as("the JVMs of two programs").hasSize(2);
    }

    private static void publish(Path root, String name) throws IOException {
        Path draft = Files.writeString(root.resolve("draft" + Bare.count++), name);
        Files.move(draft, root.resolve(name), ATOMIC_MOVE);
    }

    @Test
    void draftsThatAStaticCounterNamesCollide() {
        Exploration race = Exploration.named("counted drafts")
                .actor("one", context -> {
                    publish(context.root(), "x");
                })
                .actor("two", context -> {
                    publish(context.root(), "y");
                    publish(context.root(), "z");
                })
                .progress(line -> {});

        for (int search = 0; search < 2; search++) {
            assertThat(race.run().finding().map(Finding::kind)).contains(Finding.Kind.VIOLATION);
        }
    }
}
