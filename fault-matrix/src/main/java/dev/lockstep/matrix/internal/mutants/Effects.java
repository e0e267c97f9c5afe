package dev.lockstep.matrix.internal.mutants;

import static java.util.Objects.requireNonNull;

import com.sun.source.tree.ExpressionStatementTree;
import com.sun.source.tree.MethodTree;
import com.sun.source.tree.Tree;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import javax.lang.model.element.Element;
import javax.lang.model.element.ExecutableElement;
import javax.lang.model.element.Modifier;
import javax.lang.model.element.TypeElement;
import javax.lang.model.type.DeclaredType;
import javax.lang.model.type.TypeMirror;
import javax.lang.model.util.ElementFilter;
import javax.lang.model.util.Elements;
import org.jspecify.annotations.Nullable;

/** What each method of a module may do to files, through any depth of calls and any implementation in the module. */
final class Effects {
    private final Map<ExecutableElement, Set<Effect>> byMethod = new HashMap<>();
    private final Map<ExecutableElement, Set<ExecutableElement>> overriders = new HashMap<>();
    private final Map<ExecutableElement, List<Call>> callsByMethod = new HashMap<>();

    private final Map<ExecutableElement, List<Optional<Call>>> statementsByMethod = new HashMap<>();

    Effects(List<Source> sources, Elements elements) {
        for (Source source : sources) {
            source.under(source.unit()).forEach(tree -> {
                if (tree instanceof MethodTree && source.element(tree) instanceof ExecutableElement method) {
                    byMethod.put(method, EnumSet.noneOf(Effect.class));
                    callsByMethod.put(method, Call.under(source, tree).toList());
                    statementsByMethod.put(
                            method,
                            source.under(tree)
                                    .filter(ExpressionStatementTree.class::isInstance)
                                    .map(statement ->
                                            Call.of(source, ((ExpressionStatementTree) statement).getExpression()))
                                    .toList());
                }
            });
        }
        Map<String, List<ExecutableElement>> byName = byMethod.keySet().stream()
                .collect(Collectors.groupingBy(method -> method.getSimpleName().toString()));
        for (List<ExecutableElement> namesakes : byName.values()) {
            for (ExecutableElement method : namesakes) {
                overriders.put(
                        method,
                        namesakes.stream()
                                .filter(other ->
                                        elements.overrides(other, method, (TypeElement) other.getEnclosingElement()))
                                .collect(Collectors.toSet()));
            }
        }
        for (boolean grew = true; grew; ) {
            grew = false;
            for (Map.Entry<ExecutableElement, Set<Effect>> method : byMethod.entrySet()) {
                for (Call call : callsOf(method.getKey())) {
                    grew |= method.getValue().addAll(of(call));
                }
                for (ExecutableElement overrider : overridersOf(method.getKey())) {
                    grew |= method.getValue().addAll(requireNonNull(byMethod.get(overrider)));
                }
            }
        }
    }

    /** The calls in a method's body. None if it is not the module's own. */
    List<Call> callsOf(ExecutableElement method) {
        return callsByMethod.getOrDefault(method, List.of());
    }

    private Set<ExecutableElement> overridersOf(ExecutableElement method) {
        return overriders.getOrDefault(method, Set.of());
    }

    boolean isForeign(Call call) {
        return !byMethod.containsKey(call.target())
                || call.target().getModifiers().contains(Modifier.NATIVE);
    }

    Set<Effect> of(Call call) {
        Set<Effect> effects = EnumSet.noneOf(Effect.class);
        effects.addAll(byMethod.getOrDefault(call.target(), Set.of()));
        boolean isAbstract = call.target().getModifiers().contains(Modifier.ABSTRACT);
        if (isForeign(call) || isAbstract) {
            ForeignCalls.effectOf(call).ifPresent(effects::add);
        }
        // A callback: its caller's lambda may do anything.
        if (!isForeign(call)
                && isAbstract
                && call.throwsIoException()
                && overridersOf(call.target()).isEmpty()
                && effects.isEmpty()) {
            effects.add(Effect.CHANGE);
        }
        return effects;
    }

    Set<Effect> of(Source source, @Nullable Tree tree) {
        Set<Effect> effects = EnumSet.noneOf(Effect.class);
        if (tree != null) {
            Call.under(source, tree).forEach(call -> effects.addAll(of(call)));
        }
        return effects;
    }

    /** A call that syncs and does nothing else, so that a test which misses the call misses the sync. */
    boolean isSync(Call call) {
        return isSync(call, new HashSet<>());
    }

    private boolean isSync(Call call, Set<ExecutableElement> seen) {
        Set<Effect> effects = of(call);
        return effects.contains(Effect.SYNC)
                && (ForeignCalls.isNamedSync(call) || !effects.contains(Effect.CHANGE))
                && (!seen.add(call.target())
                        || statementsByMethod.getOrDefault(call.target(), List.of()).stream()
                                .allMatch(statement -> statement
                                        .filter(inner -> inner.name().equals("close") || isSync(inner, seen))
                                        .isPresent()));
    }

    /** Whether the call, or one that it leads to in the module, passes the test. */
    boolean leadsTo(Call call, Predicate<Call> test) {
        return leadsTo(call, test, new HashSet<>());
    }

    private boolean leadsTo(Call call, Predicate<Call> test, Set<ExecutableElement> seen) {
        return test.test(call)
                || (seen.add(call.target())
                        && callsOf(call.target()).stream().anyMatch(inner -> leadsTo(inner, test, seen)));
    }

    /** A call that is there to take a lock on a file. */
    boolean isLock(Call call) {
        return of(call).contains(Effect.LOCK)
                && !call.arguments().toString().matches("(?s).*\\b(LOCK_UN|F_UNLCK|F_ULOCK)\\b.*")
                && (ForeignCalls.isNamedLock(call) || call.name().matches("(?i)(try)?(acquire|obtain).*"));
    }

    /** Whether closing a value of this type releases a lock, by its name or by what it holds. */
    static boolean holdsALock(@Nullable TypeMirror type) {
        return Call.isA(type, "java.lang.AutoCloseable") && holdsALock(type, new HashSet<>());
    }

    private static boolean holdsALock(@Nullable TypeMirror type, Set<Element> seen) {
        if (!(type instanceof DeclaredType declared) || !seen.add(declared.asElement())) {
            return false;
        }
        Element element = declared.asElement();
        if (element.toString().startsWith("java.")) {
            return Call.isA(type, ForeignCalls.FILE_LOCK);
        }
        return element.getSimpleName().toString().matches(".*(Lock|Lease|Mutex)(File|Handle)?")
                || ElementFilter.fieldsIn(element.getEnclosedElements()).stream()
                        .filter(field -> !field.getModifiers().contains(Modifier.STATIC))
                        .anyMatch(field -> holdsALock(field.asType(), seen));
    }
}
