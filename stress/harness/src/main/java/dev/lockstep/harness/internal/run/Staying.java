package dev.lockstep.harness.internal.run;

import dev.lockstep.harness.Op;
import dev.lockstep.harness.internal.footprint.Footprint;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Holds the exit of some actors back until all the others have ended, so that they keep their locks. */
final class Staying {
    private static final long OTHERS_ENDED = Footprint.key(0, "others ended");

    private final List<Member> members;
    private final Set<String> names = new HashSet<>();
    private boolean moreWillStart;

    Staying(List<Member> members) {
        this.members = members;
    }

    void add(Set<String> actors, boolean othersAreToCome) {
        moreWillStart = othersAreToCome;
        names.addAll(actors);
    }

    boolean holds(Strand strand) {
        return names.contains(strand.member.name)
                && strand.next.operation().op() == Op.EXIT
                && (moreWillStart
                        || members.stream().anyMatch(other -> !names.contains(other.name) && !other.hasEnded()));
    }

    /** Call it whenever an actor has moved. */
    void update() {
        for (Member member : names.isEmpty() ? List.<Member>of() : members) {
            member.live.stream()
                    .filter(strand -> strand.next.operation().op() == Op.EXIT)
                    .forEach(strand -> strand.blocked = holds(strand));
        }
    }

    /** No order has such an exit before another actor's end. */
    void relate(Member member, Footprint.Builder footprint) {
        if (member.hasEnded() && names.contains(member.name)) {
            footprint.read(OTHERS_ENDED);
        } else if (member.hasEnded() && !names.isEmpty()) {
            footprint.update(OTHERS_ENDED);
        }
    }
}
