package dev.lockstep.harness.internal.driver;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** The processes of one schedule's actors, so that one actor can ask after those of another. */
public final class Lives {
    private final Map<Long, Life> byId = new ConcurrentHashMap<>();
    private final Map<String, Long> futexWakes = new ConcurrentHashMap<>();

    private int trees;

    /** One process. It lives until its parent has collected it, as {@code kill} sees it. */
    public static final class Life {
        public final String actor;

        /** Is the same in each run, which the process id is not. */
        public final long key;

        public volatile boolean gone;

        public Life(String actor, long key) {
            this.actor = actor;
            this.key = key;
        }
    }

    /** Numbers the commands of the schedule as they start. */
    public int nextTree() {
        return trees++;
    }

    /** Takes the id of the process or of one of its threads. */
    public void started(long id, Life life) {
        byId.put(id, life);
    }

    public boolean isGone(long key) {
        return byId.values().stream().anyMatch(life -> life.key == key && life.gone);
    }

    public @Nullable Life of(long id) {
        return byId.get(id);
    }

    /** Nobody really waits on a futex in a shared file, so the kernel cannot pass a wake-up on. */
    public void wake(String futex) {
        futexWakes.merge(futex, 1L, Long::sum);
    }

    public long wakes(String futex) {
        return futexWakes.getOrDefault(futex, 0L);
    }
}
