package dev.lockstep.sessions;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lockstep.sessions.fixtures.FaultyLocks;
import dev.lockstep.sessions.fixtures.StoreFiles;
import dev.lockstep.sessions.internal.disk.Tree;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.Tuple;
import net.jqwik.api.constraints.IntRange;

class PruneModelTest {
    enum State {
        OLD,
        RECENT,
        UNDATED,
        OPEN
    }

    /** A parent of -1 is none, and one past the end of the list is missing. Any other may close a cycle. */
    record Node(State state, int parent) {}

    @Provide
    Arbitrary<List<Node>> forests() {
        Arbitrary<State> states = Arbitraries.frequency(
                Tuple.of(9, State.OLD), Tuple.of(1, State.RECENT), Tuple.of(1, State.UNDATED), Tuple.of(1, State.OPEN));
        return Combinators.combine(states, Arbitraries.integers().between(-1, 7))
                .as(Node::new)
                .list()
                .ofMaxSize(9);
    }

    private static Set<String> survivors(List<Node> forest) {
        Set<String> survivors = new TreeSet<>();
        for (int i = 0; i < forest.size(); i++) {
            int at = forest.get(i).state() == State.OLD ? -1 : i;
            while (at >= 0 && at < forest.size() && survivors.add("s" + at)) {
                at = forest.get(at).parent();
            }
        }
        return survivors;
    }

    @Property(tries = 100, seed = "20260101")
    void pruneAgreesWithTheModel(@ForAll("forests") List<Node> forest, @ForAll @IntRange(min = 1, max = 9) int batch)
            throws IOException {
        Path root = Files.createTempDirectory("forest");
        StoreFiles files = new StoreFiles(root);
        try (SessionStore holder = files.open()) {
            for (int i = 0; i < forest.size(); i++) {
                Node node = forest.get(i);
                String time = node.state() == State.RECENT ? StoreFiles.RECENT : StoreFiles.OLD;
                files.session(
                        "s" + i,
                        node.state() == State.UNDATED ? "" : time,
                        node.parent() < 0 ? null : "s" + node.parent(),
                        0);
                if (node.state() == State.OPEN) {
                    holder.continueSession("s" + i);
                }
            }
            var pruner = new SessionStore(root, StoreFiles.CLOCK, new FaultyLocks((path, kind) -> {}, batch));

            PruneReport dry = pruner.prune(StoreFiles.MONTH, PruneMode.DRY_RUN);
            PruneReport real = pruner.prune(StoreFiles.MONTH, PruneMode.REMOVE);

            assertThat(files.names()).containsExactlyElementsOf(survivors(forest));
            assertThat(real.removed())
                    .hasSize(forest.size() - survivors(forest).size())
                    .isEqualTo(dry.removed());
            assertThat(real.kept()).isEqualTo(dry.kept());
            assertThat(real.failed()).isEmpty();
        } finally {
            Tree.under(root).delete();
            Files.delete(root);
        }
    }
}
