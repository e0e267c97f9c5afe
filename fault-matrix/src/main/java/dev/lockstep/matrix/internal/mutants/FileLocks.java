package dev.lockstep.matrix.internal.mutants;

import com.sun.source.tree.AssignmentTree;
import com.sun.source.tree.ExpressionTree;
import com.sun.source.tree.IdentifierTree;
import com.sun.source.tree.MemberSelectTree;
import com.sun.source.tree.MethodInvocationTree;
import com.sun.source.tree.VariableTree;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import javax.lang.model.element.Element;
import javax.lang.model.element.Modifier;
import javax.lang.model.type.TypeKind;
import javax.lang.model.type.TypeMirror;

/** Drops a lock on a file, or makes an exclusive one shared. */
final class FileLocks {
    private static final Map<String, String> SHARED_TWINS =
            Map.of("EXCLUSIVE", "SHARED", "LOCK_EX", "LOCK_SH", "F_WRLCK", "F_RDLCK");

    private FileLocks() {}

    static void propose(Site site, Consumer<Mutant.Change> changes) {
        if (site.tree() instanceof MethodInvocationTree) {
            site.call().ifPresent(call -> {
                drop(site, call, changes);
                if (site.effects().isLock(call)
                        && Call.isA(call.target().getReturnType(), ForeignCalls.FILE_LOCK)
                        && site.effects().isForeign(call)) {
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
        if (Call.isA(result, ForeignCalls.FILE_LOCK)
                && call.isOf("java.nio.channels.FileChannel", "java.nio.channels.AsynchronousFileChannel")) {
            return call.receiver()
                    .map(
                            channel -> "new " + ForeignCalls.FILE_LOCK + "("
                                    + call.source().text(channel)
                                    + ", 0, Long.MAX_VALUE, false) { public boolean isValid() { return true; } public void release() {} }");
        }
        if (result.getKind() == TypeKind.INT && call.target().getModifiers().contains(Modifier.NATIVE)) {
            return Optional.of("0");
        }
        return Optional.of("true").filter(value -> result.getKind() == TypeKind.BOOLEAN);
    }

    /** A shared lock needs a channel that can read, so the channel gets that option where its opening is in sight. */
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
        List<Splice> readable = new ArrayList<>(splices);
        opening(source, call)
                .filter(open -> !open.arguments().toString().contains("READ"))
                .ifPresent(open -> readable.add(
                        Splice.insert(source.end(open.tree()) - 1, ", java.nio.file.StandardOpenOption.READ")));
        changes.accept(site.change(
                "Share the lock " + source.quote(call.tree()),
                List.of(readable, splices),
                "NonReadableChannelException"));
    }

    private static Optional<Call> opening(Source source, Call lock) {
        Element channel = lock.receiver().map(source::element).orElse(null);
        return source.under(source.unit())
                .map(tree -> tree instanceof VariableTree variable
                                && channel != null
                                && channel.equals(source.element(variable))
                        ? variable.getInitializer()
                        : tree instanceof AssignmentTree assignment
                                        && channel != null
                                        && channel.equals(source.element(assignment.getVariable()))
                                ? assignment.getExpression()
                                : null)
                .filter(Objects::nonNull)
                .flatMap(value -> Call.of(source, value).stream())
                .filter(call -> call.name().equals("open") && call.isOf("java.nio.channels.FileChannel"))
                .findFirst();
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
