package dev.lockstep.scenarios.support;

import dev.lockstep.harness.Exploration;
import dev.lockstep.harness.Note;
import dev.lockstep.harness.Op;
import dev.lockstep.harness.Stage;
import dev.lockstep.harness.State;
import dev.lockstep.harness.Step;
import dev.lockstep.sessions.fixtures.StoreFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** G1 to G9, checked after every step against the disk, the trace and what the actors noted. */
public final class Guarantees {
    /** The store is one folder of the stage, so that there is an outside for G8 to watch. */
    public static final String STORE = "store";

    public static final String HOLDS = "holds ";
    public static final String APPENDED = "appended to ";
    public static final String CONTINUED = "continued ";
    public static final String READ_AS_ABSENT = "read as absent: ";
    public static final String REFUSED = "refused ";
    public static final String REPORTED_REMOVED = "reported as removed: ";
    public static final String REPORTED_KEPT = "reported as kept: ";
    public static final String DRY_RUN = "dry run";

    /** Writes the sessions that a test starts with. */
    public interface Contents {
        void write(StoreFiles files) throws IOException;
    }

    private Map<String, OnDisk> initial;
    private Map<String, OnDisk> listed;

    private final Set<String> ended = new HashSet<>();

    private boolean afterTheCut;

    private Guarantees() {}

    public static Path store(Path stageRoot) {
        return stageRoot.resolve(STORE);
    }

    /** Writes a store on the stage, and holds every later step to the guarantees. */
    public static StoreFiles watch(Stage stage, Contents contents) throws IOException {
        Guarantees guarantees = new Guarantees();
        StoreFiles files = guarantees.prepare(stage.root(), contents);
        stage.afterEachStep("G1 to G9", guarantees::check);
        return files;
    }

    /** Begins an exploration that is held to the guarantees. */
    public static Exploration explore(String name, Contents contents) {
        return Exploration.named(name)
                .fixture(scene -> {
                    Guarantees guarantees = new Guarantees();
                    guarantees.prepare(scene.root(), contents);
                    scene.afterEachStep("G1 to G9", guarantees::check);
                })
                // G5 is about one session at a time, and not about its lock files.
                .throughEveryStateOfEach(STORE + "/*", "**.lock");
    }

    private StoreFiles prepare(Path root, Contents contents) throws IOException {
        StoreFiles files = new StoreFiles(Files.createDirectory(store(root)));
        contents.write(files);
        initial = OnDisk.listed(files.root());
        listed = new TreeMap<>(initial);

        return files;
    }

    private void check(State state) throws IOException {
        if (state.powerWasCut() && !afterTheCut) {
            checkWhatTheCutLeft(state);
            return;
        }
        Step step = state.lastStep().orElseThrow();
        if (step.op() == Op.EXIT || step.op() == Op.KILL) {
            ended.add(step.actor());
            listed = OnDisk.listed(store(state.root()));
        } else if (step.changedDisk()) {
            reread(state.root(), step.path());
            reread(state.root(), step.target());
        }
        require(!step.changedDisk() || staysInside(state.root(), step), "G8: %s is outside the root", step.text());
        for (Note note : state.trace().notes()) {
            checkPromise(state, note);
        }
        listed.forEach(this::checkSession);
        require(
                !step.changedDisk() || !state.trace().noted(step.actor(), DRY_RUN),
                "G6: a dry run did %s",
                step.text());
    }

    /** G9: what was promised before a cut holds after it, and so does what holds of every listed session. */
    private void checkWhatTheCutLeft(State state) throws IOException {
        afterTheCut = true;
        ended.addAll(state.trace().actors());
        listed = OnDisk.listed(store(state.root()));
        try {
            for (Note note : state.trace().notes()) {
                checkPromise(state, note);
                String held = note.text().startsWith(HOLDS) ? note.text().substring(HOLDS.length()) : null;
                require(
                        held == null || initial.containsKey(held) || listed.containsKey(held),
                        "the acknowledged session \"%s\" is gone",
                        held);
            }
            listed.forEach(this::checkSession);
        } catch (AssertionError broken) {
            throw new AssertionError("G9, " + broken.getMessage(), broken);
        }
    }

    /** Reading the whole store after each change would halve the speed of a search, so that waits for an exit. */
    private void reread(Path root, String changed) throws IOException {
        String[] names = changed.split("/");
        if (names.length > 1 && names[0].equals(STORE)) {
            OnDisk.update(listed, store(root), names[1]);
        }
    }

    private void checkPromise(State state, Note note) {
        String text = note.text();
        if (text.startsWith(HOLDS)) {
            String id = text.substring(HOLDS.length());
            require(
                    listed.containsKey(id) || ended.contains(note.actor()),
                    "G1: \"%s\" was removed while %s holds it",
                    id,
                    note.actor());
        } else if (text.startsWith(APPENDED)) {
            String[] words = text.substring(APPENDED.length()).split(" ", 2);
            require(
                    listed.containsKey(words[0])
                            && listed.get(words[0]).events().contains(words[1]),
                    "G2: the acknowledged append to \"%s\" is gone",
                    words[0]);
        } else if (text.startsWith(REFUSED)) {
            String label = text.substring(REFUSED.length());
            require(
                    !OnDisk.names(store(state.root())).contains(label)
                            && listed.values().stream()
                                    .noneMatch(session -> session.events().contains(label))
                            && touchedOnlyLocks(state, note.actor()),
                    "G2: %s was refused, and still wrote something",
                    note.actor());
        } else if (text.startsWith(READ_AS_ABSENT)) {
            String id = text.substring(READ_AS_ABSENT.length());
            require(!listed.containsKey(id), "G4: \"%s\" is listed, and was read as empty", id);
        } else if (text.startsWith(CONTINUED)) {
            String[] words = text.substring(CONTINUED.length()).split(" ", 2);
            List<String> history =
                    List.of(words[1].substring(1, words[1].length() - 1).split(", "));
            List<String> whole = initial.get(words[0]).events();
            require(
                    history.size() >= whole.size()
                            && history.subList(0, whole.size()).equals(whole),
                    "G4: \"%s\" was continued with %s",
                    words[0],
                    words[1]);
        } else if (text.startsWith(REPORTED_REMOVED)) {
            String id = text.substring(REPORTED_REMOVED.length());
            require(
                    !OnDisk.names(store(state.root())).contains(id),
                    "G7: \"%s\" is reported as removed, and is there",
                    id);
        } else if (text.startsWith(REPORTED_KEPT)) {
            String id = text.substring(REPORTED_KEPT.length());
            require(
                    listed.containsKey(id) || wasRemovedByAnother(state, id, note),
                    "G7: \"%s\" is reported as kept, and is gone",
                    id);
        }
    }

    private static boolean touchedOnlyLocks(State state, String actor) {
        return state.trace().steps().stream()
                .noneMatch(step -> step.actor().equals(actor)
                        && step.changedDisk()
                        && !step.path().endsWith(".lock"));
    }

    /** What one prune kept, a later one may remove. */
    private static boolean wasRemovedByAnother(State state, String id, Note report) {
        return state.trace().steps().stream()
                .anyMatch(step -> !step.actor().equals(report.actor())
                        && step.number() > report.afterStep()
                        && step.changedDisk()
                        && step.path().equals(STORE + "/" + id + "/metadata.json"));
    }

    private void checkSession(String id, OnDisk session) {
        require(session.damage() == null, "G5: \"%s\" is listed, and %s", id, session.damage());
        String parent = session.parent();
        require(parent == null || listed.containsKey(parent), "G3: \"%s\" names \"%s\", which is gone", id, parent);
        OnDisk source = session.copiesItsParent() ? initial.get(parent) : initial.get(id);
        require(source == null || session.holdsAllOf(source), "G5: \"%s\" is listed, and lacks events or blobs", id);
    }

    private static boolean staysInside(Path root, Step step) throws IOException {
        return !step.outsideRoot()
                && isInStore(root, step.path())
                && (step.target().isEmpty() || isInStore(root, step.target()));
    }

    /** Resolves the links that lead to the entry, but not the entry, which may be a link that was unlinked. */
    private static boolean isInStore(Path root, String path) throws IOException {
        return root.resolve(path)
                .getParent()
                .toFile()
                .getCanonicalFile()
                .toPath()
                .startsWith(store(root).toRealPath());
    }

    private static void require(boolean holds, String message, Object... details) {
        if (!holds) {
            throw new AssertionError(message.formatted(details));
        }
    }
}
