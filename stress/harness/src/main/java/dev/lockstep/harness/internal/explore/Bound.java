package dev.lockstep.harness.internal.explore;

import dev.lockstep.harness.IoError;
import dev.lockstep.harness.PowerLoss;
import dev.lockstep.harness.internal.driver.Modelled;
import dev.lockstep.internal.Shard;
import java.time.Duration;
import java.util.List;

/** A limit within which a search's result holds. */
public sealed interface Bound {
    record Preemptions(int most) implements Bound {}

    record Sampled(long seed) implements Bound {}

    record Kills(String actor, boolean modelled) implements Bound {}

    record Errors(String actor, List<IoError> errors) implements Bound {}

    /** How many different states the cuts left. */
    record PowerCuts(PowerLoss model, int states) implements Bound {}

    /** The each-step invariants met only some of the states on the way. */
    record SomeStates() implements Bound {}

    /** They met every state of each matching directory. */
    record StatesOfEach(String glob, List<String> ignoring) implements Bound {}

    /** Each two marks that someone saw were tried both ways round, but not in every combination with the others. */
    record MarksInPairs() implements Bound {}

    /** How long an actor that could move was held up at most. */
    record Stalls(Duration longest) implements Bound {}

    /** Something that is modelled only so finely. */
    record Granularity(Modelled of) implements Bound {}

    /** The shell lacked one of an actor's commands in every schedule. */
    record WentOn(String actor, String complaint) implements Bound {}

    /** A finding that was only counted, and in how many runs it was met. */
    record Known(String text, long times) implements Bound {}

    /** The other shards have the rest. Their parts fit this one if they have the same digest. */
    record Part(Shard shard, long digest) implements Bound {}

    record Replayed(boolean modelledKill) implements Bound {}
}
