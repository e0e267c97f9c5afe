package dev.lockstep.matrix.internal.mutants;

import com.sun.source.tree.AssignmentTree;
import com.sun.source.tree.ExpressionTree;
import com.sun.source.tree.IdentifierTree;
import com.sun.source.tree.MemberSelectTree;
import com.sun.source.tree.MethodInvocationTree;
import com.sun.source.tree.MethodTree;
import com.sun.source.tree.ReturnTree;
import com.sun.source.tree.Tree;
import com.sun.source.tree.VariableTree;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;
import javax.lang.model.element.Element;
import javax.lang.model.element.Modifier;
import javax.lang.model.type.TypeKind;
import javax.lang.model.type.TypeMirror;

/** Drops a lock on a file, or makes an exclusive one shared. */
final class FileLocks {
    private static final Map<String, String> SHARED_TWINS =
            Map.of("EXCLUSIVE", "SHARED", "LOCK_EX", "LOCK_SH", "F_WRLCK", "F_RDLCK");

    private static final String[] CHANNELS = {
        "java.nio.channels.FileChannel", "java.nio.channels.AsynchronousFileChannel"
    };

    private FileLocks() {}

    static void propose(Site site, Consumer<Mutant.Change> changes) {
        if (site.tree() instanceof MethodInvocationTree) {
            site.call().ifPresent(call -> {
                drop(site, call, changes);
                if (site.effects().isLock(call) && call.isOf(CHANNELS)) {
                    shareChannel(site, call, changes);
                } else if (site.effects().of(call).contains(Effect.LOCK)) {
                    shareByMode(site, call, changes);
                }
            });
        }
    }

    private static void drop(Site site, Call call, Consumer<Mutant.Change> changes) {
        Source source = site.source();
        TypeMirror result = call.target().getReturnType();
        List<List<Splice>> spellings = new ArrayList<>();
        if (site.effects().isLock(call)) {
            spellings.addAll(site.withoutTheCall());
            standIn(call, result).ifPresent(value -> {
                spellings.add(List.of(source.replace(call.tree(), value)));
                // The call may be all that throws what is caught around it.
                spellings.add(List.of(
                        source.replace(call.tree(), "(false ? " + source.text(call.tree()) + " : " + value + ")")));
            });
        } else if (Effects.holdsALock(result) && site.effects().of(call).contains(Effect.LOCK)) {
            // Taken for the sake of taking it, as in take(file).close().
            boolean isChained = site.parent().tree() instanceof MemberSelectTree select
                    && select.getIdentifier().contentEquals("close");
            spellings.addAll((isChained ? site.parent().parent() : site).withoutTheCall());
        }
        if (!spellings.isEmpty()) {
            changes.accept(site.change("Drop the lock " + source.quote(call.tree()), spellings, ""));
        }
    }

    /** What the call returns when it gets its lock. */
    private static Optional<String> standIn(Call call, TypeMirror result) {
        if (call.isOf(CHANNELS)) {
            return call.receiver()
                    .map(
                            channel -> "new " + ForeignCalls.FILE_LOCK + "("
                                    + call.source().text(channel)
                                    + ", 0, Long.MAX_VALUE, false) { public boolean isValid() { return true; } public void release() {} }")
                    .map(lock -> Call.isA(result, ForeignCalls.FILE_LOCK)
                            ? lock
                            : "java.util.concurrent.CompletableFuture.<" + ForeignCalls.FILE_LOCK + ">completedFuture("
                                    + lock + ")");
        }
        if (result.getKind() == TypeKind.INT && call.target().getModifiers().contains(Modifier.NATIVE)) {
            return Optional.of("0");
        }
        return Optional.of("true").filter(value -> result.getKind() == TypeKind.BOOLEAN);
    }

    /** A shared lock throws unless its channel can read, so there is a mutant only where that can be seen or arranged. */
    private static void shareChannel(Site site, Call call, Consumer<Mutant.Change> changes) {
        Source source = site.source();
        List<Splice> splices = new ArrayList<>();
        if (call.arguments().isEmpty()) {
            splices.add(Splice.insert(source.end(call.tree()) - 1, "0, Long.MAX_VALUE, true"));
        } else if (call.arguments().size() == 3
                && !source.text(call.arguments().get(2)).equals("true")) {
            splices.add(source.replace(call.arguments().get(2), "true"));
        } else {
            return;
        }
        Optional<Call> opening = call.receiver().flatMap(channel -> opening(source, channel, new HashSet<>()));
        String options = opening.map(open -> open.arguments().toString()).orElse("");
        if (opening.isEmpty() || options.contains("APPEND")) {
            return;
        }
        if (opening.get().isOf(CHANNELS) && !options.contains("READ")) {
            splices.add(Splice.insert(source.end(opening.get().tree()) - 1, ", java.nio.file.StandardOpenOption.READ"));
        }
        changes.accept(site.change(
                "Share the lock " + source.quote(call.tree()), List.of(splices), "NonReadableChannelException"));
    }

    /** Follows a channel through the file's variables and methods to a call that opens it so that it may be read. */
    private static Optional<Call> opening(Source source, Tree channel, Set<Element> seen) {
        Optional<Call> opening = Call.of(source, channel)
                .filter(call ->
                        (call.isOf(CHANNELS) && call.name().equals("open")) || call.isOf("java.io.RandomAccessFile"));
        Element named = source.element(channel);
        if (opening.isPresent() || named == null || !seen.add(named)) {
            return opening;
        }
        return source.under(source.unit())
                .flatMap(tree -> valuesOf(source, tree, named))
                .flatMap(value -> opening(source, value, seen).stream())
                .findFirst();
    }

    /** What the tree gives to the variable, or returns from the method. */
    private static Stream<? extends Tree> valuesOf(Source source, Tree tree, Element named) {
        if (tree instanceof AssignmentTree assignment && named.equals(source.element(assignment.getVariable()))) {
            return Stream.of(assignment.getExpression());
        }
        if (tree instanceof VariableTree variable && named.equals(source.element(variable))) {
            return Stream.ofNullable(variable.getInitializer());
        }
        return tree instanceof MethodTree && named.equals(source.element(tree))
                ? source.under(tree)
                        .filter(ReturnTree.class::isInstance)
                        .map(result -> ((ReturnTree) result).getExpression())
                        .filter(Objects::nonNull)
                : Stream.empty();
    }

    private static void shareByMode(Site site, Call call, Consumer<Mutant.Change> changes) {
        Source source = site.source();
        for (ExpressionTree argument : call.arguments()) {
            source.under(argument).forEach(tree -> {
                Element mode = tree instanceof IdentifierTree || tree instanceof MemberSelectTree
                        ? source.element(tree)
                        : null;
                String twin = mode == null
                        ? null
                        : SHARED_TWINS.get(mode.getSimpleName().toString());
                if (mode != null && twin != null) {
                    changes.accept(site.change(
                            "Share the lock " + source.quote(call.tree()),
                            List.of(
                                    List.of(new Splice(
                                            source.end(tree)
                                                    - mode.getSimpleName().length(),
                                            source.end(tree),
                                            twin)),
                                    List.of(source.replace(tree, mode.getEnclosingElement() + "." + twin))),
                            ""));
                }
            });
        }
    }
}
