package dev.lockstep.harness.internal.explore;

import dev.lockstep.harness.internal.driver.Gap;
import dev.lockstep.harness.internal.footprint.Footprint;
import dev.lockstep.harness.internal.power.Ledger;
import dev.lockstep.harness.internal.power.Losses;
import dev.lockstep.harness.internal.power.Unsynced;
import dev.lockstep.harness.internal.run.Event;
import dev.lockstep.harness.internal.search.Instants;
import dev.lockstep.harness.internal.search.WrittenOrder;
import dev.lockstep.harness.internal.trace.Cut;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Cuts the power in each schedule of a search. It works out from a finished schedule what the disk could hold at each
 * moment, and runs the schedule again, up to a cut, only for a state that no check has seen.
 */
final class Cuts {
    private final Trials trials;
    private final boolean isBruteForce;

    /** By their bytes. Those may hold a time or a process id, so states are also known by the steps that led to them. */
    private final Set<String> states = new HashSet<>();

    private final Set<Long> statesByCause = new HashSet<>();
    private final Set<Long> moments = new HashSet<>();
    private @Nullable Gap doubt;

    Cuts(Trials trials, boolean isBruteForce) {
        this.trials = trials;
        this.isBruteForce = isBruteForce;
    }

    /** A finer lens may tell causes apart that the last took for the same. */
    void beginPass() {
        statesByCause.clear();
        moments.clear();
        doubt = null;
    }

    /** Call it once the lens is known to be fine enough. */
    void endPass() {
        if (doubt != null) {
            trials.met(doubt);
        }
    }

    int statesChecked() {
        return states.size();
    }

    void tryIn(Attempt attempt) {
        Ledger ledger = attempt.end() == null ? null : attempt.end().ledger();
        if (ledger != null) {
            var instants = new Instants(attempt.events(), ledger.events(), isBruteForce);
            instants.forEach(deeds -> {
                trials.checkTime();
                new Moment(attempt, ledger, instants, deeds).tryLosses();
            });
        }
    }

    private final class Moment {
        private final Attempt attempt;
        private final Ledger ledger;
        private final Instants instants;
        private final BitSet deeds;

        Moment(Attempt attempt, Ledger ledger, Instants instants, BitSet deeds) {
            this.attempt = attempt;
            this.ledger = ledger;
            this.instants = instants;
            this.deeds = deeds;
        }

        void tryLosses() {
            long cause = causeOf(instants.deeds(deeds, true));
            if (!isBruteForce && moments.contains(cause)) {
                return;
            }
            List<Integer> order = instants.orderFor(deeds);
            Unsynced disk = ledger.after(Set.copyOf(order)::contains);
            List<Instants.Deed> said = instants.deeds(deeds, true)
                    .filter(deed -> deed.isSpeech() || event(deed).said().elsewhere())
                    .toList();
            long words = hash(said);
            Map<Long, String> causes = new LinkedHashMap<>();
            Map<String, Cut> cuts = new LinkedHashMap<>();
            for (BitSet lost : Losses.worthTrying(disk)) {
                long byCause = causeOf(said.stream())
                        + disk.left(lost).stream()
                                .mapToLong(piece -> Footprint.key(
                                        instants.pastOf(ledger.momentOf(piece).event()), ledger.placeOf(piece)))
                                .sum();
                if (isBruteForce || !(statesByCause.contains(byCause) || causes.containsKey(byCause))) {
                    String state = disk.without(lost).digest() + words;
                    causes.put(byCause, state);
                    if (!states.contains(state)) {
                        cuts.computeIfAbsent(
                                state, unused -> new Cut(disk.words(lost, order::indexOf), unsaidIn(order)));
                    }
                }
            }
            if (checkAll(order, cuts)) {
                moments.add(cause);
            }
            causes.values().removeIf(state -> !states.contains(state));
            statesByCause.addAll(causes.keySet());
        }

        /** Takes the cuts by the states that they leave. */
        private boolean checkAll(List<Integer> order, Map<String, Cut> cuts) {
            Map<WrittenOrder, Lens> orders = new LinkedHashMap<>();
            cuts.values().forEach(cut -> orders.put(attempt.reordered(order).endingIn(cut), attempt.lens()));
            trials.jobs.expect(orders);
            Iterator<WrittenOrder> written = orders.keySet().iterator();
            for (Map.Entry<String, Cut> cut : cuts.entrySet()) {
                if (!check(written.next(), cut.getValue())) {
                    return false;
                }
                states.add(cut.getKey());
            }
            return true;
        }

        private Event event(Instants.Deed deed) {
            return attempt.events().get(deed.event());
        }

        private long causeOf(Stream<Instants.Deed> some) {
            return some.mapToLong(deed -> Footprint.key(instants.pastOf(deed.event()), deed.isSpeech() ? -1 : -2))
                    .sum();
        }

        /** What was written outside the root is not known, so its cause stands for it. */
        private long hash(List<Instants.Deed> said) {
            Map<String, Long> byActor = new HashMap<>();
            for (Instants.Deed deed : said) {
                String actor = event(deed).step().actor();
                byActor.put(
                        actor,
                        Footprint.key(
                                byActor.getOrDefault(actor, Footprint.key(0, actor)),
                                deed.isSpeech() ? event(deed).said().words() : instants.pastOf(deed.event())));
            }
            return byActor.values().stream().mapToLong(Long::longValue).sum();
        }

        private List<String> unsaidIn(List<Integer> order) {
            return instants.deeds(deeds, false)
                    .filter(deed -> order.contains(deed.event()))
                    .map(deed -> event(deed).step().actor())
                    .toList();
        }

        /** Returns false if no schedule leads there, since a sleeper cannot be moved ahead of all else. */
        private boolean check(WrittenOrder written, Cut cut) {
            Attempt again = trials.cut(written, attempt.lens());
            if (!written.hasFitted() && attempt.takesTime()) {
                return false;
            }
            if (!written.hasFitted() || !cut.equals(again.trace().cut())) {
                doubt = Gap.of(
                        Gap.Kind.SPOT_CHECK,
                        "'" + attempt.trace().schedule() + "' and '"
                                + again.trace().schedule() + "' differ in what a power cut can lose");
            }
            return true;
        }
    }
}
