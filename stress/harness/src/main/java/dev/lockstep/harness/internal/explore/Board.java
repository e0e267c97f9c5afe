package dev.lockstep.harness.internal.explore;

import static java.util.Objects.requireNonNull;

import dev.lockstep.harness.internal.run.KnownLoops;
import dev.lockstep.harness.internal.search.Prospect;
import dev.lockstep.harness.internal.search.Rehearsal;
import dev.lockstep.harness.internal.search.TreeSearch;
import dev.lockstep.harness.internal.search.WrittenOrder;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The schedules that a search will soon ask for, and those of them that a job has taken. Any thread may call. */
final class Board {
    /** What is done and not yet asked for is held in memory. */
    private static final int MOST_STEPS_AHEAD = 100_000;

    private final Map<WrittenOrder, Lens> expected = new LinkedHashMap<>();

    /** By a written order, or by a place in the tree. */
    private final Map<Object, Errand> taken = new LinkedHashMap<>();

    /** Those that it will ask for later, which a job runs when it has nothing else to do. */
    private final Map<WrittenOrder, Lens> spare = new LinkedHashMap<>();

    private Set<WrittenOrder> batch = Set.of();
    private KnownLoops loops = new KnownLoops();
    private @Nullable Outlook outlook;
    private boolean isClosed;

    /** @param busyAt the place of the schedule that the search is at */
    private record Outlook(Prospect prospect, Lens lens, long busyAt) {}

    synchronized void know(KnownLoops known) {
        loops = known.copy();
    }

    /** The search has given up those that it expected before. */
    synchronized void expect(Map<WrittenOrder, Lens> orders) {
        expected.clear();
        batch.stream().map(taken::remove).filter(Objects::nonNull).forEach(errand -> errand.isCalledOff = true);
        batch = orders.keySet();
        spare.keySet().removeAll(batch);
        expected.putAll(orders);
        expected.keySet().removeIf(taken::containsKey);
        notifyAll();
    }

    synchronized void expectLater(WrittenOrder order, Lens lens) {
        spare.put(order, lens);
        notifyAll();
    }

    /** Learns that the search has prepared another schedule. */
    synchronized void lookAhead(TreeSearch tree, Lens lens) {
        outlook = new Outlook(Prospect.after(tree), lens, tree.place());
        callOff(errand -> errand.strategy instanceof Rehearsal rehearsal && rehearsal.isBehind(tree));
        notifyAll();
    }

    synchronized void clear() {
        outlook = null;
        expected.clear();
        spare.clear();
        callOff(errand -> true);
    }

    private void callOff(Predicate<Errand> isNeedless) {
        taken.values().forEach(errand -> errand.isCalledOff = isNeedless.test(errand));
        taken.values().removeIf(errand -> errand.isCalledOff);
    }

    /** Takes a schedule off the board, and returns its errand if a job has taken it. */
    synchronized @Nullable Errand withdraw(Object key) {
        expected.keySet().removeIf(key::equals);
        notifyAll();
        return taken.remove(key);
    }

    /** Waits for a schedule that nobody has taken. It is null once the board is closed, or the awaited one is done. */
    synchronized @Nullable Errand take(@Nullable Errand awaited) throws InterruptedException {
        while (!isClosed && (awaited == null || !awaited.isDone)) {
            Errand next = expected.isEmpty() ? nextInTheTree() : nextOf(expected);
            next = next == null && !spare.isEmpty() ? nextOf(spare) : next;
            if (next != null) {
                return next;
            }
            wait();
        }
        return null;
    }

    private Errand nextOf(Map<WrittenOrder, Lens> orders) {
        WrittenOrder order = orders.keySet().iterator().next();
        var errand = new Errand(order.twin(), requireNonNull(orders.remove(order)), loops.copy());
        taken.put(order, errand);
        return errand;
    }

    private @Nullable Errand nextInTheTree() {
        Outlook now = outlook;
        List<Errand> done =
                taken.values().stream().filter(errand -> errand.isDone).toList();
        int steps = done.stream()
                .mapToInt(errand ->
                        errand.attempt == null ? 0 : errand.attempt.events().size())
                .sum();
        if (now == null || steps > MOST_STEPS_AHEAD) {
            return null;
        }
        List<Prospect> prospects = new ArrayList<>(List.of(now.prospect()));
        done.forEach(errand -> Optional.ofNullable(errand.further).ifPresent(prospects::add));
        for (Prospect prospect : prospects) {
            Optional<Rehearsal> next = prospect.next(place -> place != now.busyAt() && !taken.containsKey(place));
            if (next.isPresent()) {
                var errand = new Errand(next.get(), now.lens(), loops.copy());
                taken.put(next.get().place(), errand);
                return errand;
            }
        }
        return null;
    }

    synchronized void finish(Errand errand) {
        errand.isDone = true;
        notifyAll();
    }

    synchronized void close() {
        isClosed = true;
        clear();
        notifyAll();
    }
}
