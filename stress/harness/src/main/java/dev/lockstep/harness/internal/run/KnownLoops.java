package dev.lockstep.harness.internal.run;

import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/** Which retry loops give up, as far as the runs of a search have found out. Finding that out is slow. */
public final class KnownLoops {
    private final Map<Long, Boolean> givesUp = new HashMap<>();

    /** What this copy first knew of each loop that its run has met. */
    private final Map<Long, Optional<Boolean>> reliedOn = new HashMap<>();

    boolean mayGiveUp(long loop) {
        return lookUp(loop).orElse(true);
    }

    /** The first run to find out decides. */
    void learn(long loop, boolean gaveUp) {
        givesUp.put(loop, lookUp(loop).orElse(gaveUp));
    }

    void neverGivesUp(long loop) {
        lookUp(loop);
        givesUp.put(loop, false);
    }

    private Optional<Boolean> lookUp(long loop) {
        Optional<Boolean> known = Optional.ofNullable(givesUp.get(loop));
        reliedOn.putIfAbsent(loop, known);
        return known;
    }

    public void forget() {
        givesUp.clear();
    }

    /** For a run on another thread. */
    public KnownLoops copy() {
        var copy = new KnownLoops();
        copy.givesUp.putAll(givesUp);
        return copy;
    }

    /** Whether the run that had this copy would have gone the same way with what is known now. */
    public boolean agreesWith(KnownLoops copy) {
        return copy.reliedOn.entrySet().stream()
                .allMatch(loop -> loop.getValue().equals(Optional.ofNullable(givesUp.get(loop.getKey()))));
    }

    public void learnFrom(KnownLoops copy) {
        copy.givesUp.forEach((loop, answer) -> {
            if (copy.reliedOn.containsKey(loop)) {
                givesUp.put(loop, answer);
            }
        });
    }
}
