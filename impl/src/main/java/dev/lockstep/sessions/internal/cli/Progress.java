package dev.lockstep.sessions.internal.cli;

import dev.lockstep.sessions.PruneListener;
import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

/** Shows a long prune's progress on a terminal, and lets Ctrl-C stop it between two sessions. */
final class Progress implements PruneListener, AutoCloseable {
    private static final Duration QUIET_START = Duration.ofMillis(500);
    private static final Duration REFRESH = Duration.ofMillis(100);
    private static final Duration TIME_TO_STOP = Duration.ofSeconds(10);

    private final Terminal terminal;
    private final Thread onSignal = new Thread(this::stopAndWait);
    private final CountDownLatch finished = new CountDownLatch(1);
    private volatile boolean cancelled;
    private volatile boolean waiting;
    private long nextDisplay = System.nanoTime() + QUIET_START.toNanos();
    private int shownWidth;

    Progress(Terminal terminal) {
        this.terminal = terminal;
        Runtime.getRuntime().addShutdownHook(onSignal);
    }

    @Override
    public void waiting() {
        waiting = true;
        terminal.remark("waiting for another prune of this store to finish");
    }

    @Override
    public void scanned(int done, int total) {
        waiting = false;
        show("Reading", done, total);
    }

    @Override
    public void decided(int done, int total) {
        show("Pruning", done, total);
    }

    @Override
    public boolean isCancelled() {
        return cancelled;
    }

    private void show(String verb, int done, int total) {
        if (terminal.interactive() && System.nanoTime() - nextDisplay >= 0) {
            nextDisplay = System.nanoTime() + REFRESH.toNanos();
            overwrite(verb + " " + done + " of " + total);
        }
    }

    void erase() {
        if (shownWidth > 0) {
            overwrite("");
        }
    }

    private void overwrite(String text) {
        terminal.err().print("\r" + " ".repeat(shownWidth) + "\r" + text);
        terminal.err().flush();
        shownWidth = text.length();
    }

    private void stopAndWait() {
        cancelled = true;
        try {
            if (!waiting && !finished.await(TIME_TO_STOP.toSeconds(), TimeUnit.SECONDS)) {
                terminal.remark("stopped in the middle of a session; the next prune finishes it");
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    @Override
    public void close() {
        erase();
        if (cancelled) {
            terminal.remark("stopped early; run prune again to finish");
        } else {
            try {
                Runtime.getRuntime().removeShutdownHook(onSignal);
            } catch (IllegalStateException signalledJustNow) {
                terminal.out().flush();
            }
        }
        finished.countDown();
    }
}
