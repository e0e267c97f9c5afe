package dev.lockstep.harness.internal.run;

import dev.lockstep.harness.PowerLoss;
import dev.lockstep.harness.Step;
import dev.lockstep.harness.internal.driver.Gap;
import dev.lockstep.harness.internal.power.Casualties;
import dev.lockstep.harness.internal.power.Unsynced;
import dev.lockstep.harness.internal.trace.Cut;
import dev.lockstep.harness.internal.trace.RecordedTrace;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** Ends every actor of a run at once, and leaves the root as the disk would. */
public final class PowerCut {
    private final Run run;

    public PowerCut(Run run) {
        this.run = run;
    }

    /** The cut that loses all that these steps did and no sync has covered. */
    public Cut losing(Predicate<Step> steps) {
        Unsynced disk = disk();
        List<Step> taken = run.trace().steps();
        return new Cut(
                disk.words(
                        disk.where(piece -> steps.test(
                                taken.get(disk.ledger().momentOf(piece).step() - 1))),
                        event -> event),
                List.of());
    }

    private Unsynced disk() {
        PowerLoss model = run.dialect.powerLoss().orElseThrow(() -> misfit("no model of power loss was chosen"));
        if (run.events == 0) {
            run.footprints().recordFor(model);
        }
        Set<Gap> before = Set.copyOf(run.gaps());
        run.footprints().audit();
        Optional<Gap> escaped =
                run.gaps().stream().filter(gap -> !before.contains(gap)).findFirst();
        if (escaped.isPresent()) {
            throw misfit("the power cannot be cut, since " + escaped.get().detail() + " with no step");
        }
        return run.footprints()
                .ledger()
                .orElseThrow(() -> misfit("the power cannot be cut, since not every change was recorded"
                        + run.gaps().stream().map(gap -> "; " + gap.detail()).collect(Collectors.joining())))
                .after(event -> true);
    }

    private Trouble misfit(String why) {
        return Trouble.misfit(run.journal.steps() + 1, why);
    }

    /** Returns words for what happened. Whatever cannot survive without the losses is lost too. */
    public String take(Cut cut) {
        Unsynced disk = disk();
        BitSet asked = new BitSet();
        for (Cut.Loss loss : cut.losses()) {
            if (disk.named(loss).isEmpty()) {
                throw misfit("nothing of " + loss + " is left unsynced");
            }
            asked.or(disk.named(loss));
        }
        BitSet lost = disk.losing(asked);
        endActors(cut.unsaid());
        try {
            disk.without(lost).replace(disk.without(new BitSet()), run.state().root());
        } catch (IOException e) {
            throw new UncheckedIOException("Cannot put the root into its state after the cut: " + e, e);
        }
        run.journal.cut(
                new Cut(disk.words(lost, event -> event), cut.unsaid()),
                lost.stream()
                        .map(piece -> disk.ledger().momentOf(piece).step())
                        .distinct()
                        .toArray(),
                run.dialect);
        run.startAfresh();
        RecordedTrace trace = run.trace();
        List<Step> steps = trace.steps();
        return "power cut after step " + steps.size()
                + cut.unsaid().stream()
                        .map(actor -> ", before " + actor + "'s last output")
                        .collect(Collectors.joining())
                + "; lost: "
                + new Casualties(disk, lost, step -> trace.textOf(steps.get(step - 1))).words();
    }

    private void endActors(List<String> unsaid) {
        for (String actor : unsaid) {
            if (run.members.stream().noneMatch(member -> member.name.equals(actor) && !member.hasEnded())) {
                throw misfit("no actor named " + actor + " is still running");
            }
        }
        for (Member member : run.members) {
            if (!member.hasEnded()) {
                member.faulted = true;
                run.stepping().kill(member, unsaid.contains(member.name));
                run.settle(member, run.journal.steps());
            }
        }
    }
}
