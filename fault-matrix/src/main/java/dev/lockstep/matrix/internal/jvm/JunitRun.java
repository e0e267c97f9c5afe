package dev.lockstep.matrix.internal.jvm;

import dev.lockstep.matrix.internal.trial.Outcome;
import java.lang.reflect.Method;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.junit.platform.commons.support.HierarchyTraversalMode;
import org.junit.platform.commons.support.ReflectionSupport;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.engine.reporting.ReportEntry;
import org.junit.platform.launcher.TestExecutionListener;
import org.junit.platform.launcher.TestIdentifier;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;

/** Runs {@code Class#method}, whatever the method's parameters, and sums up what JUnit reports. */
final class JunitRun implements TestExecutionListener {
    private final Set<String> failures = new LinkedHashSet<>();
    private final Set<String> skips = new LinkedHashSet<>();
    private final Set<String> modelled = new LinkedHashSet<>();
    private boolean ran;

    private JunitRun() {}

    static Outcome of(String test, ClassLoader loader) {
        String[] name = test.split("#", -1);
        if (name.length != 2) {
            return new Outcome(Outcome.Kind.MISSING, "A test is named package.Class#method");
        }
        Class<?> type;
        try {
            type = Class.forName(name[0], false, loader);
        } catch (ClassNotFoundException e) {
            return new Outcome(Outcome.Kind.MISSING, "There is no class " + name[0]);
        }
        List<Method> methods = ReflectionSupport.findMethods(
                type, method -> method.getName().equals(name[1]), HierarchyTraversalMode.TOP_DOWN);
        if (methods.isEmpty()) {
            return new Outcome(Outcome.Kind.MISSING, name[0] + " has no method " + name[1]);
        }
        var run = new JunitRun();
        LauncherFactory.create()
                .execute(
                        LauncherDiscoveryRequestBuilder.request()
                                .selectors(methods.stream()
                                        .map(method -> DiscoverySelectors.selectMethod(type, method))
                                        .toList())
                                // jqwik would write a mutant's failures into the project, and replay them later.
                                .configurationParameter("jqwik.database", "")
                                .build(),
                        run);
        return run.outcome();
    }

    private synchronized Outcome outcome() {
        String note = String.join("; ", modelled);
        if (!skips.isEmpty()) {
            return new Outcome(Outcome.Kind.SKIPPED, "The test was skipped: " + String.join("\n", skips), note);
        }
        if (!failures.isEmpty()) {
            return new Outcome(Outcome.Kind.FAILED, String.join("\n\n", failures), note);
        }
        return ran
                ? new Outcome(Outcome.Kind.PASSED, "", note)
                : new Outcome(Outcome.Kind.MISSING, "The method exists, but no engine ran it as a test");
    }

    @Override
    public synchronized void executionSkipped(TestIdentifier test, String reason) {
        skips.add(reason);
    }

    @Override
    public synchronized void executionFinished(TestIdentifier test, TestExecutionResult result) {
        ran |= test.isTest();
        if (result.getStatus() != TestExecutionResult.Status.SUCCESSFUL) {
            (result.getStatus() == TestExecutionResult.Status.FAILED ? failures : skips)
                    .add(result.getThrowable().map(JunitRun::messages).orElse("no reason given"));
        }
    }

    @Override
    public synchronized void reportingEntryPublished(TestIdentifier test, ReportEntry entry) {
        Optional.ofNullable(entry.getKeyValuePairs().get("modelled")).ifPresent(modelled::add);
    }

    /** The messages of a failure, its causes and what it suppressed. No stack frames: they would match any name. */
    static String messages(Throwable failure) {
        var text = new StringBuilder();
        append(text, "", failure, Collections.newSetFromMap(new IdentityHashMap<>()));
        return text.toString().strip();
    }

    private static void append(StringBuilder text, String label, @Nullable Throwable failure, Set<Throwable> seen) {
        if (failure == null || !seen.add(failure)) {
            return;
        }
        String message = Objects.toString(failure.getMessage(), "")
                .replaceAll("(?m)^\\s*at \\S+\\(.*\\)$\\R?", "")
                .strip();
        boolean speaksForItself = failure instanceof AssertionError && !message.isEmpty();
        text.append(label);
        if (!speaksForItself) {
            text.append(failure.getClass().getName()).append(message.isEmpty() ? "" : ": ");
        }
        text.append(message).append('\n');
        for (Throwable suppressed : failure.getSuppressed()) {
            append(text, "Suppressed: ", suppressed, seen);
        }
        append(text, "Caused by: ", failure.getCause(), seen);
    }
}
