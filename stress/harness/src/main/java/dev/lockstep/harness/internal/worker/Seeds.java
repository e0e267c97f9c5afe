package dev.lockstep.harness.internal.worker;

import dev.lockstep.harness.internal.agent.Agent;
import java.util.Collections;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.concurrent.atomic.AtomicLong;

/** Gives an actor in a traced worker the same random numbers in each schedule, as a native actor has. */
final class Seeds {
    private SplittableRandom source = new SplittableRandom(0);

    synchronized void made(Random random) {
        if (random.getClass() == Random.class) {
            random.setSeed(source.nextLong());
        }
    }

    /** A generator that this JDK keeps elsewhere stays as it is, and a program that goes by it is nondeterministic. */
    synchronized void begin(String actor) {
        source = new SplittableRandom(actor.hashCode());
        long[] seeds = source.longs(4).toArray();
        JdkStatics.read("java.lang.Math$RandomNumberGeneratorHolder", "randomNumberGenerator")
                .ifPresent(random -> ((Random) random).setSeed(seeds[0]));
        JdkStatics.read("java.util.SplittableRandom", "defaultGen")
                .ifPresent(seeder -> ((AtomicLong) seeder).set(seeds[1]));
        JdkStatics.read("java.util.concurrent.ThreadLocalRandom", "seeder")
                .ifPresent(seeder -> ((AtomicLong) seeder).set(seeds[2]));
        try {
            Agent.opened(Thread.class.getDeclaredField("threadLocalRandomProbe"))
                    .setInt(Thread.currentThread(), 0);
            Agent.opened(Collections.class.getDeclaredField("r")).set(null, new Random(seeds[3]));
        } catch (ReflectiveOperationException | RuntimeException keptElsewhere) {
            System.err.println("Lockstep cannot seed every generator: " + keptElsewhere);
        }
        // Classes that this has initialized may have drawn some.
        source = new SplittableRandom(seeds[3]);
    }
}
