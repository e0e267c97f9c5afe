package dev.lockstep.harness.internal.explore;

import dev.lockstep.harness.Finding;
import dev.lockstep.harness.internal.footprint.Footprint;
import dev.lockstep.harness.internal.run.KnownLoops;
import dev.lockstep.harness.internal.run.RunDirectories;
import dev.lockstep.harness.internal.run.Trouble;
import dev.lockstep.harness.internal.search.Rehearsal;
import dev.lockstep.harness.internal.search.Strategy;
import dev.lockstep.harness.internal.search.TreeSearch;
import dev.lockstep.harness.internal.search.WrittenOrder;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Runs the schedules of one search side by side. The search itself stays on one thread, and asks for the same schedules
 * in the same order with any number of jobs. The other jobs only guess which those are, and have them ready.
 */
final class Jobs implements AutoCloseable {
    private final Runner runner;
    private final int count;
    private final Progress progress;
    private final Board board = new Board();
    private final List<Thread> helpers = new ArrayList<>();
    private final AtomicReference<@Nullable String> obstacle = new AtomicReference<>();
    private volatile boolean isClosed;
    private int runsWithSideEffects;

    /** Ends a search whose jobs may have disturbed each other. */
    static final class Clashed extends RuntimeException {
        Clashed(String why) {
            super(why, null, false, false);
        }
    }

    Jobs(Runner runner, int count, Progress progress) {
        this.runner = runner;
        this.count = count;
        this.progress = progress;
    }

    /** Says that the search has prepared a schedule, and will go on in that tree. */
    void lookAhead(TreeSearch tree, Lens lens) {
        if (!helpers.isEmpty()) {
            board.lookAhead(tree, lens);
        }
    }

    /** Says that the search will run these orders next, one after another. */
    void expect(Map<WrittenOrder, Lens> orders) {
        if (!helpers.isEmpty() && !orders.isEmpty()) {
            board.expect(orders);
        }
    }

    /** Says that the order will be among those that the search expects. */
    void expectLater(WrittenOrder order, Lens lens) {
        if (!helpers.isEmpty()) {
            board.expectLater(order, lens);
        }
    }

    /** Says that the search has left its tree. */
    void forget() {
        board.clear();
    }

    /** Has the effect of {@link Runner#run}. */
    Attempt run(Strategy strategy, Lens lens, boolean isOfTheTree) {
        Errand errand = board.withdraw(isOfTheTree && strategy instanceof TreeSearch tree ? tree.place() : strategy);
        Attempt ready = errand == null ? null : collect(errand, strategy, lens);
        Attempt attempt = ready == null ? runner.run(strategy, lens) : ready;
        if (count > 1) {
            board.know(runner.loops);
        }
        vet(attempt);
        if (helpers.isEmpty() && !isClosed && count > 1 && attempt.end() != null) {
            startAfter(attempt);
        }
        return attempt;
    }

    /** Throws if this run, or one on another job, has shown that jobs are not apart. */
    void vet(Attempt attempt) {
        if (!helpers.isEmpty()) {
            note(attempt);
        }
        String why = obstacle.get();
        if (why != null) {
            throw new Clashed(why);
        }
    }

    private void note(Attempt attempt) {
        attempt.site().lasting().ifPresent(what -> obstacle.compareAndSet(null, sharing(what)));
        if (attempt.trouble() != null && attempt.trouble().kind() == Finding.Kind.NONDETERMINISM) {
            obstacle.compareAndSet(null, "a schedule went otherwise in another root");
        }
    }

    private static String sharing(String what) {
        return "schedules would share " + what;
    }

    private @Nullable Attempt collect(Errand errand, Strategy strategy, Lens lens) {
        work(runner.directories(), errand);
        Attempt ran = errand.attempt;
        if (ran == null || !errand.lens.equals(lens) || !runner.loops.agreesWith(errand.loops)) {
            return null;
        }
        // What the serial runs reject may only hold the other root's path.
        Attempt judged = runner.judged(ran, UnaryOperator.identity());
        if (ran.end() != null && judged.end() == null) {
            return null;
        }
        if (errand.strategy instanceof WrittenOrder twin) {
            ((WrittenOrder) strategy).fareLike(twin);
        } else if (!standsIn((Rehearsal) errand.strategy, (TreeSearch) strategy)) {
            return null;
        }
        runner.loops.learnFrom(errand.loops);
        return judged;
    }

    private static boolean standsIn(Rehearsal rehearsal, TreeSearch tree) {
        try {
            return rehearsal.standsInFor(tree);
        } catch (Trouble differs) {
            throw new Clashed("a schedule went otherwise in another root");
        }
    }

    /** A first run may fill a cache, so only a second one that leaves something behind is worth a word. */
    private void startAfter(Attempt sample) {
        Optional<String> lasting = sample.site().lasting();
        if (lasting.isPresent()) {
            if (++runsWithSideEffects == 2) {
                progress.alone(sharing(lasting.get()));
            }
            return;
        }
        for (int job = 1; runsWithSideEffects < 2 && job < count; job++) {
            KnownLoops loops = runner.loops.copy();
            var helper = new Thread(() -> help(sample, loops), "lockstep-job");
            helper.setDaemon(true);
            helpers.add(helper);
            helper.start();
        }
    }

    private void help(Attempt sample, KnownLoops loops) {
        try (RunDirectories own = RunDirectories.create()) {
            var seat = new Runner.Seat(own, loops, () -> isClosed);
            if (quietly(() -> runner.runAside(seat, sample.again(), sample.lens()))
                    .filter(twin -> isAlike(sample, twin))
                    .isPresent()) {
                work(own, null);
            }
        }
    }

    /** A program may name a file after the root's path, and then no two roots agree on what conflicts. */
    private static boolean isAlike(Attempt sample, Attempt twin) {
        Function<Attempt, List<Long>> steps = attempt -> attempt.events().stream()
                .map(event -> Footprint.key(event.signature(), event.trait()))
                .toList();
        return twin.end() != null && steps.apply(sample).equals(steps.apply(twin));
    }

    /** Runs errands until the awaited one is done, or for as long as there are any. */
    private void work(RunDirectories directories, @Nullable Errand awaited) {
        try {
            for (Errand next = board.take(awaited); next != null; next = board.take(awaited)) {
                Errand errand = next;
                quietly(() -> errand.run(runner, directories));
                board.finish(errand);
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IllegalStateException("The exploration was interrupted", e);
        }
    }

    /** Whatever a guess throws, the search meets it again if it does come to that schedule. */
    private Optional<Attempt> quietly(Callable<Attempt> guess) {
        var task = new FutureTask<>(guess);
        task.run();
        try {
            Attempt attempt = task.get();
            note(attempt);
            return Optional.of(attempt);
        } catch (ExecutionException | InterruptedException e) {
            return Optional.empty();
        }
    }

    /** Returns once the other jobs have ended, and throws if one of them has shown that they were not apart. */
    @Override
    public void close() {
        isClosed = true;
        board.close();
        try {
            for (Thread helper : helpers) {
                helper.join();
            }
            helpers.clear();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        String why = obstacle.getAndSet(null);
        if (why != null) {
            throw new Clashed(why);
        }
    }
}
