package dev.lockstep.harness.internal.agent;

import static net.bytebuddy.matcher.ElementMatchers.isConstructor;
import static net.bytebuddy.matcher.ElementMatchers.named;
import static net.bytebuddy.matcher.ElementMatchers.namedOneOf;
import static net.bytebuddy.matcher.ElementMatchers.takesArguments;

import dev.lockstep.harness.internal.agent.Hooks.Hook;
import java.util.List;
import net.bytebuddy.asm.Advice;
import org.jspecify.annotations.Nullable;

/** The {@link Hooks} that are about no file: those for time, threads, native code and the end of the JVM. */
final class RuntimeHooks {
    private static final String RUNTIME = "java.lang.Runtime";

    static final List<Hook> ALL = List.of(
            new Hook("java.time.Clock", named("currentInstant"), OnTime.class),
            new Hook("java.time.Clock$SystemClock", named("millis"), OnTime.class),
            new Hook("java.time.Clock$SystemInstantSource", named("millis"), OnTime.class),
            new Hook("java.util.concurrent.locks.LockSupport", namedOneOf("parkNanos", "parkUntil"), OnTime.class),
            new Hook("java.lang.Thread", named("start"), OnThread.class),
            new Hook(RUNTIME, named("addShutdownHook"), OnShutdownHook.class),
            new Hook(RUNTIME, namedOneOf("load0", "loadLibrary0"), OnLibrary.class),
            new Hook("java.lang.Shutdown", named("halt"), OnHalt.class),
            new Hook("java.lang.ProcessHandleImpl", named("get"), OnProcessId.class),
            new Hook("java.util.Random", isConstructor().and(takesArguments(0)), OnRandom.class));

    private RuntimeHooks() {}

    static final class OnTime {
        private OnTime() {}

        @Advice.OnMethodEnter
        static void enter() {
            Agent.usesTime();
        }
    }

    static final class OnThread {
        private OnThread() {}

        @Advice.OnMethodEnter
        static void enter(@Advice.This Object thread) {
            Agent.passed(Agent.THREAD, thread);
        }
    }

    static final class OnShutdownHook {
        private OnShutdownHook() {}

        @Advice.OnMethodExit
        static void exit(@Advice.Argument(0) Object thread) {
            Agent.passed(Agent.SHUTDOWN_HOOK, thread);
        }
    }

    static final class OnLibrary {
        private OnLibrary() {}

        @Advice.OnMethodEnter
        static void enter(@Advice.Argument(0) @Nullable Object caller) {
            Agent.passed(Agent.LIBRARY, caller == null ? Object.class : caller);
        }
    }

    static final class OnHalt {
        private OnHalt() {}

        @Advice.OnMethodEnter
        static void enter(@Advice.Argument(0) int code) {
            Agent.passed(Agent.HALT, code);
        }
    }

    static final class OnProcessId {
        private OnProcessId() {}

        @Advice.OnMethodEnter
        static void enter(@Advice.Argument(0) long id) {
            Agent.passed(Agent.PROCESS_ID, id);
        }
    }

    static final class OnRandom {
        private OnRandom() {}

        @Advice.OnMethodExit
        static void exit(@Advice.This Object random) {
            Agent.passed(Agent.RANDOM, random);
        }
    }
}
