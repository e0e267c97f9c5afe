package dev.lockstep.harness;

import dev.lockstep.harness.internal.explore.OtherShards;
import java.lang.reflect.Method;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.InvocationInterceptor;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.ParameterResolver;
import org.junit.jupiter.api.extension.ReflectiveInvocationContext;
import org.opentest4j.TestAbortedException;

/**
 * The JUnit extension. It gives each test a {@link Stage} parameter, adds the trace to any failure, and marks a test as
 * skipped if it left an exploration to another shard.
 */
public final class Lockstep implements ParameterResolver, InvocationInterceptor, AfterEachCallback {
    private static final ExtensionContext.Namespace STAGES = ExtensionContext.Namespace.create(Lockstep.class);

    /** JUnit calls this. */
    public Lockstep() {}

    @Override
    public boolean supportsParameter(ParameterContext parameter, ExtensionContext context) {
        return parameter.getParameter().getType() == Stage.class
                && context.getTestMethod().isPresent();
    }

    @Override
    public Stage resolveParameter(ParameterContext parameter, ExtensionContext context) {
        Stage stage = stageOf(context);
        if (stage == null) {
            Method test = context.getRequiredTestMethod();
            // The invocations of a parameterized test differ only in their display names.
            String invocation = context.getDisplayName().startsWith("[") ? " " + context.getDisplayName() : "";
            stage = new Stage(context.getRequiredTestClass().getSimpleName() + "." + test.getName() + invocation);
            Scenario scenario = test.getAnnotation(Scenario.class);
            if (scenario != null) {
                stage.named(scenario.value() + invocation);
            }
            context.getStore(STAGES).put(context.getUniqueId(), stage);
        }
        return stage;
    }

    @Override
    public void interceptTestMethod(
            Invocation<@Nullable Void> test, ReflectiveInvocationContext<Method> method, ExtensionContext context)
            throws Throwable {
        runExplained(test, context);
    }

    @Override
    public void interceptTestTemplateMethod(
            Invocation<@Nullable Void> test, ReflectiveInvocationContext<Method> method, ExtensionContext context)
            throws Throwable {
        runExplained(test, context);
    }

    @Override
    public void afterEach(ExtensionContext context) {
        Stage stage = stageOf(context);
        if (stage != null) {
            stage.close();
        }
    }

    private static void runExplained(Invocation<@Nullable Void> test, ExtensionContext context) throws Throwable {
        Stage stage = stageOf(context);
        OtherShards.takeSkipped();
        try {
            test.proceed();
        } catch (TestAbortedException skipped) {
            throw skipped;
        } catch (Exception | AssertionError failure) {
            throw stage == null ? failure : stage.explain(failure);
        }
        if (stage != null) {
            stage.passed();
        }
        List<String> skipped = OtherShards.takeSkipped();
        if (!skipped.isEmpty()) {
            throw new TestAbortedException("Left to another shard: " + String.join(", ", skipped));
        }
    }

    private static @Nullable Stage stageOf(ExtensionContext context) {
        return context.getStore(STAGES).get(context.getUniqueId(), Stage.class);
    }
}
