package dev.lockstep.harness.internal.footprint;

import dev.lockstep.harness.Op;
import dev.lockstep.harness.Step;
import dev.lockstep.harness.internal.driver.Gap;
import dev.lockstep.harness.internal.driver.Operation;
import dev.lockstep.harness.internal.driver.Outside;
import dev.lockstep.harness.internal.trace.LockSpan;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;

/** Works out the footprints of one run's steps, and keeps what they depend on: the tree, the locks and the marks. */
public final class Footprints {
    final Names names = new Names();
    final FileTree tree;
    final Resolver resolver;
    final LockTable locks = new LockTable();
    final Marks marks;
    final Witness witness;
    final Outside outside;
    final Consumer<Gap> gaps;
    final Map<Handle, Place> openFiles = new HashMap<>();

    record Handle(int actor, long id) {}

    /**
     * Who takes a step, and when.
     *
     * @param nth counts the actor's own steps from 0
     * @param step counts all steps from 0
     */
    public record Taker(int actor, String name, int nth, int step) {}

    /**
     * What counts as a conflict beyond the files themselves.
     *
     * @param watched the subjects of the marks that someone goes by
     */
    public record Detail(StatesToMeet states, Set<Long> watched) {
        public static final Detail PLAIN = new Detail(new StatesToMeet.Some(), Set.of());
    }

    /** Takes stock of the root. {@code everyReadCounts} says whether each read sets the access time on its mount. */
    public Footprints(Path root, Detail detail, boolean everyReadCounts, Outside outside, Consumer<Gap> gaps) {
        this.outside = outside;
        this.gaps = gaps;
        tree = new FileTree(root, names, outside, gaps);
        resolver = new Resolver(tree, names);
        marks = new Marks(detail.watched(), everyReadCounts);
        witness = new Witness(tree, detail.states());
    }

    /** Learns of a step that has become pending. */
    public void announce(Operation operation) {
        if (operation.op() != Op.PAUSE && operation.handle() == Operation.NO_HANDLE) {
            names.announce(resolver.fromAbove(operation.path()));
            names.announce(resolver.fromAbove(operation.target()));
        }
    }

    /** Resolves a step that is about to run. */
    public ResolvedStep before(Taker taker, Operation operation) {
        names.beginStep();
        return new ResolvedStep(this, taker, operation);
    }

    /** Hashes what must be the same when a step is replayed. */
    public long signature(Step step) {
        long hash = Footprint.key(Footprint.key(0, step.op().name()), step.result());
        return step.op() == Op.PAUSE
                ? Footprint.key(hash, step.path())
                : names.hash(names.hash(hash, step.path()), step.target());
    }

    public List<LockSpan> lockSpans(int lastStep) {
        return locks.spans(lastStep);
    }

    public Marks marks() {
        return marks;
    }

    /** Reports a gap unless the root holds just what the steps explain. */
    public void audit() {
        tree.auditAll();
    }

    public void describeFiles(Aspects aspects) {
        aspects.putFiles(tree);
    }
}
