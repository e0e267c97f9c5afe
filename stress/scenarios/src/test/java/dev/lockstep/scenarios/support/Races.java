package dev.lockstep.scenarios.support;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lockstep.harness.Exploration;
import dev.lockstep.harness.Program;
import dev.lockstep.harness.State;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.Map;

/** The explorations of prune against other actors, which the gate and the benchmarks share. */
public final class Races {
    private Races() {}

    /** Returns the nine opponents of prune, by name. */
    public static Map<String, Program<?>> opponents() {
        Map<String, Program<?>> opponents = new LinkedHashMap<>();
        opponents.put("append", Use.Kind.APPEND.of("old"));
        opponents.put("rename", Use.Kind.RENAME.of("old"));
        opponents.put("fork", Use.Kind.FORK.of("old"));
        opponents.put("child", Use.Kind.CHILD.of("old"));
        opponents.put("create-with-parent", Use.Kind.CREATE_UNDER.of("old"));
        opponents.put("exec-calling-session-id", Use.Kind.EXEC_CALLING_SESSION.of("old"));
        opponents.put("resume", Use.Kind.RESUME.of("old"));
        opponents.put("dry-run", Prune.DRY);
        opponents.put("second-prune", Prune.REAL);
        return opponents;
    }

    public static Exploration pair(String opponent) {
        return against("prune against " + opponent, Stores::oldWithParent, Prune.REAL)
                .actor(opponent, opponents().get(opponent));
    }

    /** Is {@link #pair}, and in a deep run also meets every state that the disk can pass through. */
    public static Exploration pairAtThisDepth(String opponent) {
        return Exploration.isDeep() ? pair(opponent).throughEveryState() : pair(opponent);
    }

    /** Begins an exploration with prune as its first actor. */
    public static Exploration against(String name, Guarantees.Contents contents, Prune prune) {
        return Guarantees.explore(name, contents)
                .actor("prune", prune)
                .atEnd("with no fault, nothing fails or is left half done", Races::isTidy);
    }

    private static void isTidy(State state) throws IOException {
        if (state.powerWasCut() || state.trace().actors().stream().anyMatch(state::faulted)) {
            return;
        }
        for (String actor : state.trace().actors()) {
            if (state.result(actor, Object.class) instanceof Prune.Report report) {
                assertThat(report.failed()).as("failures of %s", actor).isEmpty();
            }
        }
        assertThat(OnDisk.names(Guarantees.store(state.root())))
                .as("G7: directories left in the store")
                .containsExactlyElementsOf(
                        OnDisk.listed(Guarantees.store(state.root())).keySet());
    }
}
