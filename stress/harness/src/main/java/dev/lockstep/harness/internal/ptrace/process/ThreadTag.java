package dev.lockstep.harness.internal.ptrace.process;

/**
 * What a resident process has said of one of its threads.
 *
 * @param label what the process calls it
 */
public record ThreadTag(long label, Owner owner) {
    public static final ThreadTag NONE = new ThreadTag(0, Owner.PROGRAM);

    public enum Owner {
        PROGRAM,
        /** It is meant to run for as long as the process does, and so goes on in the next schedule. */
        LIBRARY,
        /** It does the runtime's housekeeping, so that its timers and its looks at the clock mean nothing. */
        RUNTIME
    }

    public static ThreadTag parse(String text) {
        String[] words = text.split(" ", -1);
        return new ThreadTag(Long.parseLong(words[0]), Owner.valueOf(words[1]));
    }

    @Override
    public String toString() {
        return label + " " + owner;
    }
}
