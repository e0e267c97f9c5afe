package dev.lockstep.harness.internal.footprint;

import dev.lockstep.harness.Op;
import dev.lockstep.harness.PowerLoss;
import dev.lockstep.harness.Step;
import dev.lockstep.harness.internal.driver.Dialect;
import dev.lockstep.harness.internal.driver.Gap;
import dev.lockstep.harness.internal.driver.Operation;
import dev.lockstep.harness.internal.driver.Outside;
import dev.lockstep.harness.internal.driver.Peek;
import dev.lockstep.harness.internal.power.Ledger;
import dev.lockstep.harness.internal.trace.LockSpan;
import java.nio.file.Path;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Works out the footprints of one run's steps, and keeps what they depend on: the tree, the locks and the marks. */
public final class Footprints implements AutoCloseable {
    final Names names = new Names();
    final FileTree tree;
    final Resolver resolver;
    final LockTable locks = new LockTable();
    final Marks marks;
    final Witness witness;
    final SharedMaps maps = new SharedMaps();
    final Residue residue = new Residue();
    final Loans loans = new Loans();
    final Set<Dialect.Option> needs = EnumSet.noneOf(Dialect.Option.class);
    final Outside outside;
    final Consumer<Gap> gaps;
    final Map<Handle, Place> openFiles = new HashMap<>();
    boolean attributesWereSet;

    @Nullable
    Recorder recorder;

    record Handle(int actor, long id) {}

    /**
     * Who takes a step, and when.
     *
     * @param strand names the actor's strand, the same in each run
     * @param nth counts the strand's own steps from 0
     * @param event counts the schedule's choices from 0
     * @param step counts the trace's steps from 0
     */
    public record Taker(int actor, String name, long strand, int nth, int event, int step) {}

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
        marks = new Marks(detail.watched(), everyReadCounts, outside);
        witness = new Witness(tree, detail.states());
    }

    /** Takes all that is in the root now for durable, unless it has done so before. */
    public void recordFor(PowerLoss model) {
        if (recorder == null) {
            tree.auditAll();
            recorder = new Recorder(model, tree, gaps);
        }
    }

    /** Is empty unless every change since {@link #recordFor} is in it. */
    public Optional<Ledger> ledger() {
        return Optional.ofNullable(recorder).flatMap(Recorder::ledger);
    }

    public void stopRecording() {
        if (recorder != null) {
            recorder.close();
        }
        recorder = null;
    }

    /** Learns of a step that has become pending. */
    public void announce(Operation operation) {
        if (operation.namesAFile() && operation.handle() == Operation.NO_HANDLE) {
            names.announce(resolver.fromAbove(operation.path()));
        }
        names.announce(resolver.fromAbove(operation.target()));
    }

    /** Resolves a step that is about to run. */
    public ResolvedStep before(Taker taker, Operation operation) {
        names.beginStep(taker.event());
        return new ResolvedStep(this, taker, operation);
    }

    /** Hashes what must be the same when a step is replayed. */
    public long signature(Step step) {
        long hash = Footprint.key(Footprint.key(0, step.op().name()), step.result());
        return step.op() == Op.PAUSE
                ? Footprint.key(hash, step.path())
                : names.hash(names.hash(hash, step.path()), step.target());
    }

    /** Hashes what a step is about to do, the same for such a step in every schedule, and for some others too. */
    public long shape(Operation operation) {
        return shape(operation, name -> true);
    }

    /** Is the same only for steps that differ in no more than the names which their actor has made up. */
    public long shapeWithin(int actor, Operation operation) {
        boolean makes = EnumSet.of(Op.CREATE, Op.MKDIR, Op.SYMLINK).contains(operation.op());
        return shape(
                operation,
                name -> residue.hasNamed(actor, name)
                        || (makes && operation.path().endsWith("/" + name)));
    }

    private long shape(Operation operation, Predicate<String> left) {
        long path = operation.namesAFile()
                ? names.hashWithout(left, resolver.fromAbove(operation.path()))
                : operation.path().hashCode();
        long target = names.hashWithout(left, resolver.fromAbove(operation.target()));
        return Footprint.key(Footprint.key(path, target), operation.op().name());
    }

    public boolean hasSharedMaps() {
        return !maps.isEmpty();
    }

    public List<LockSpan> lockSpans(int lastStep) {
        return locks.spans(lastStep);
    }

    /** What a search must take up to cover what the run has shown. Call it after the checks. */
    public Set<Dialect.Option> needs() {
        if (marks.showedAnOutsideTimeBesideAnothers()) {
            needs.add(Dialect.Option.OUTSIDE);
        }
        return needs;
    }

    public Marks marks() {
        return marks;
    }

    /** Reports a gap unless the root holds just what the steps explain. */
    public void audit() {
        tree.auditAll();
    }

    public void describeFiles(Aspects aspects, Peek peek) {
        aspects.putFiles(tree, peek);
        if (attributesWereSet || outside.changes().any()) {
            aspects.leaveSomethingOut();
        }
    }

    @Override
    public void close() {
        maps.close();
        stopRecording();
    }
}
