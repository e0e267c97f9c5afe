package dev.lockstep.harness.internal.stepper;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.lockstep.harness.internal.agent.Callers;
import dev.lockstep.harness.internal.agent.Escapes;
import dev.lockstep.harness.internal.agent.PlainUses;
import java.io.DataOutputStream;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;

/**
 * What a worker has noticed, until it is sent with the next message. It takes no lock, since another thread may be
 * waiting for a grant. If the search can start again traced, the first such thing ends the worker instead.
 */
public final class Outbox implements Escapes.Listener {
    private final boolean mayLeave;
    private final Set<Object> noticed = ConcurrentHashMap.newKeySet();
    private final Queue<Message> unsent = new ConcurrentLinkedQueue<>();

    private interface Message {
        void writeTo(DataOutputStream out) throws IOException;
    }

    public Outbox(boolean mayLeave) {
        this.mayLeave = mayLeave;
    }

    @Override
    public void unmodelled(String what) {
        wouldTrace(what);
        once(what, out -> {
            out.write(Wire.UNMODELLED);
            Wire.writeText(out, what);
        });
    }

    @Override
    public void wouldTrace(String what) {
        if (mayLeave) {
            leave(what.contains(", at ") ? what : what + Callers.here());
        }
        once(Wire.STRAYED, out -> out.write(Wire.STRAYED));
    }

    /** The harness may be waiting for another actor, and this thread may not be the one that owns the pipe. */
    private static void leave(String why) {
        try {
            new FileOutputStream(FileDescriptor.err).write(("\n" + why + "\n").getBytes(UTF_8));
        } catch (IOException harnessIsGone) {
            Runtime.getRuntime().halt(1);
        }
        Runtime.getRuntime().halt(Wire.LEFT);
    }

    @Override
    public void usedRealTime(String what) {
        wouldTrace(what);
        once(Wire.REAL_TIME, out -> out.write(Wire.REAL_TIME));
    }

    @Override
    public void usedOutside(PlainUses.Use use) {
        once(use, out -> {
            out.write(Wire.USED_OUTSIDE);
            Wire.writeUse(out, use);
        });
    }

    public void putOffAHook() {
        // The paths that it has kept from earlier programs would not work in the hook.
        wouldTrace("it uses a library that has a shutdown hook");
        once(Wire.PUT_OFF_A_HOOK, out -> out.write(Wire.PUT_OFF_A_HOOK));
    }

    void metIdleClose() {
        once(Wire.IDLE_CLOSE, out -> out.write(Wire.IDLE_CLOSE));
    }

    private void once(Object key, Message message) {
        if (noticed.add(key)) {
            unsent.add(message);
        }
    }

    void sendTo(DataOutputStream out) throws IOException {
        for (Message message = unsent.poll(); message != null; message = unsent.poll()) {
            message.writeTo(out);
        }
    }
}
