package dev.lockstep.harness.internal.driver;

/** Ends a search, since a JVM actor was about to do what only the native driver can step. */
public final class StartAgain extends RuntimeException {
    private final boolean traced;

    /** @param traced false if nothing can be traced here, so that the next search has to take it for a gap */
    public StartAgain(String reason, boolean traced) {
        super(reason, null, false, false);
        this.traced = traced;
    }

    public boolean traced() {
        return traced;
    }
}
