package dev.lockstep.matrix.internal.mutants;

import static java.util.Objects.requireNonNull;

import com.sun.source.tree.BlockTree;
import com.sun.source.tree.LambdaExpressionTree;
import com.sun.source.tree.MemberReferenceTree;
import com.sun.source.tree.StatementTree;
import com.sun.source.tree.Tree;
import com.sun.source.tree.TryTree;
import com.sun.source.tree.VariableTree;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import javax.lang.model.element.Element;
import org.jspecify.annotations.Nullable;

/** Releases a lock as soon as it is taken, where a {@code try} holds it around file operations. */
final class Releases {
    private Releases() {}

    static void propose(Site site, Consumer<Mutant.Change> changes) {
        if (!(site.tree() instanceof TryTree statement)) {
            return;
        }
        Source source = site.source();
        Site body = site.child(statement.getBlock());
        for (Tree resource : statement.getResources()) {
            Element lock = source.element(resource);
            if (lock != null
                    && (Effects.holdsALock(lock.asType())
                            || Call.under(source, resource)
                                    .anyMatch(call -> isOneStepFrom(site, call, ThreadLocks::takes)))) {
                String name = lock.getSimpleName().toString();
                boolean mayBeNull =
                        source.text(body.tree()).matches("(?s).*\\b" + Pattern.quote(name) + "\\s*[!=]=\\s*null.*");
                String release = (mayBeNull ? "if (" + name + " != null) " : "") + name + ".close();";
                boolean maySeeASecondClose = !Call.isA(lock.asType(), "java.io.Closeable", ForeignCalls.FILE_LOCK)
                        && taking(body, lock).isEmpty();
                release(
                        body,
                        lock,
                        "`" + name + "`",
                        release,
                        maySeeASecondClose ? asAVariable(source, statement, resource) : List.of(),
                        changes);
            }
        }
        BlockTree last = statement.getFinallyBlock();
        for (StatementTree step : last == null ? List.<StatementTree>of() : last.getStatements()) {
            // A loop over many locks, moved up, would find none and leave them all held.
            if (source.under(step)
                    .anyMatch(tree -> tree instanceof LambdaExpressionTree || tree instanceof MemberReferenceTree)) {
                continue;
            }
            Call.under(source, step)
                    .filter(call -> isOneStepFrom(site, call, Releases::releases)
                            && !site.effectsOf(call.tree()).contains(Effect.CHANGE))
                    .<Tree>map(call -> call.receiver()
                            .filter(receiver -> releases(call))
                            .map(Tree.class::cast)
                            .orElse(call.tree()))
                    .findFirst()
                    .ifPresent(lock -> release(
                            body,
                            source.element(lock),
                            source.quote(lock),
                            source.text(step),
                            List.of(source.remove(
                                    site.child(requireNonNull(last)).child(step).path())),
                            changes));
        }
    }

    /** Takes a resource out of its list, since a test that fails on a second close would say nothing about the lock. */
    private static List<Splice> asAVariable(Source source, TryTree statement, Tree resource) {
        List<String> all = statement.getResources().stream()
                .map(each -> source.text(each).replaceFirst(";$", ""))
                .toList();
        int at = statement.getResources().indexOf(resource);
        boolean hasClauses = !statement.getCatches().isEmpty() || statement.getFinallyBlock() != null;
        String outer = at > 0 ? "try (" + String.join("; ", all.subList(0, at)) + ") " : hasClauses ? "try " : "";
        String inner = at + 1 < all.size() ? "try (" + String.join("; ", all.subList(at + 1, all.size())) + ") " : "";
        String variable = resource instanceof VariableTree ? all.get(at) + "; " : "";
        return List.of(
                new Splice(
                        source.start(statement), source.start(statement.getBlock()), outer + "{ " + variable + inner),
                Splice.insert(source.end(statement.getBlock()), " }"));
    }

    /** The statement by which a body takes the lock itself. */
    private static Optional<Site> taking(Site body, @Nullable Element lock) {
        return body.all().stream()
                .filter(each ->
                        each.tree() instanceof StatementTree && each.parent().tree() instanceof BlockTree)
                .filter(each -> body.source().mentions(each.tree(), lock) && takes(each))
                .min(Comparator.comparingInt(each -> body.source().end(each.tree())));
    }

    private static boolean releases(Call call) {
        return ThreadLocks.releases(call)
                || call.name().equals("unlock")
                || (Effects.holdsALock(call.owner()) && call.name().matches("release|close"));
    }

    /** The call passes the test, or is of a helper in which one does. */
    private static boolean isOneStepFrom(Site site, Call call, Predicate<Call> test) {
        return test.test(call) || site.effects().callsOf(call.target()).stream().anyMatch(test);
    }

    private static void release(
            Site body,
            @Nullable Element lock,
            String quote,
            String release,
            List<Splice> others,
            Consumer<Mutant.Change> changes) {
        Source source = body.source();
        List<? extends StatementTree> statements = ((BlockTree) body.tree()).getStatements();
        if (statements.isEmpty()
                || Call.under(source, body.tree())
                        .anyMatch(call -> body.effects().leadsTo(call, ThreadLocks::needsTheLock))) {
            return;
        }
        Optional<Site> taking = taking(body, lock);
        int at = taking.map(each -> source.end(each.tree())).orElse(source.start(body.tree()) + 1);
        if (!body.effectsFrom(at).isEmpty()) {
            List<Splice> splices = new ArrayList<>(others);
            splices.add(Splice.insert(
                    at, "\n" + source.indent(taking.map(Site::tree).orElse(statements.get(0))) + release));
            changes.accept(taking.orElse(body.child(statements.get(0)))
                    .change("Release " + quote + " at once", List.of(splices), ThreadLocks.NOT_HELD));
        }
    }

    /** Locks, by itself or through a helper, and does no work that the lock is for. */
    private static boolean takes(Site statement) {
        Set<Effect> effects = statement.effectsOf(statement.tree());
        return !effects.contains(Effect.CHANGE)
                && Call.under(statement.source(), statement.tree())
                        .anyMatch(call -> isOneStepFrom(
                                statement,
                                call,
                                inner -> statement.effects().isLock(inner) || ThreadLocks.takes(inner)));
    }
}
