package dev.lockstep.matrix.internal.mutants;

import com.sun.source.tree.AssignmentTree;
import com.sun.source.tree.CaseTree;
import com.sun.source.tree.CatchTree;
import com.sun.source.tree.ClassTree;
import com.sun.source.tree.ExpressionStatementTree;
import com.sun.source.tree.ForLoopTree;
import com.sun.source.tree.LambdaExpressionTree;
import com.sun.source.tree.MethodTree;
import com.sun.source.tree.ReturnTree;
import com.sun.source.tree.StatementTree;
import com.sun.source.tree.ThrowTree;
import com.sun.source.tree.Tree;
import com.sun.source.tree.TryTree;
import com.sun.source.tree.UnionTypeTree;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;
import javax.lang.model.type.NoType;
import javax.lang.model.type.TypeKind;
import javax.lang.model.type.TypeMirror;

/** Swallows an {@code IOException}: of a write, of a clause that passes it on, or by catching all where one kind was meant. */
final class Errors {
    private static final String IO = "java.io.IOException";

    private Errors() {}

    static void propose(Site site, Consumer<Mutant.Change> changes) {
        Source source = site.source();
        Optional<String> goingOn = goingOn(site);
        if (goingOn.isPresent()
                && site.tree() instanceof StatementTree statement
                && Call.under(source, statement).anyMatch(call -> writes(site.effects(), call))
                && source.under(statement)
                        .noneMatch(tree -> tree instanceof LambdaExpressionTree || tree instanceof ClassTree)) {
            String swallowing = "try { " + source.text(statement) + " } catch (" + IO + " swallowed) {";
            // A clause around the statement may need something that throws.
            List<List<Splice>> spellings = Stream.of("", " if (false) throw swallowed; ")
                    .map(handling -> List.of(source.replace(statement, swallowing + handling + goingOn.get() + "}")))
                    .toList();
            changes.accept(new Mutant.Change(
                    "Swallow the failure of " + source.quote(statement),
                    spellings,
                    Optional.of(Probe.onFailure(source, statement)),
                    ""));
        }
        if (site.tree() instanceof TryTree statement
                && tried(statement).anyMatch(part -> !site.effectsOf(part).isEmpty())) {
            statement.getCatches().forEach(clause -> ofClause(site, statement, clause, changes));
        }
    }

    /** What must follow a statement that has failed, if the code can go on at all. */
    private static Optional<String> goingOn(Site site) {
        if (site.tree() instanceof ReturnTree result && result.getExpression() != null) {
            TypeMirror type = site.source().type(result.getExpression());
            TypeKind kind = type == null ? TypeKind.NULL : type.getKind();
            return Optional.of(
                    " return " + (kind == TypeKind.BOOLEAN ? "false" : kind.isPrimitive() ? "0" : "null") + "; ");
        }
        return Optional.of("")
                .filter(nothing -> site.tree() instanceof ExpressionStatementTree statement
                        && site.source().isOrdinary(statement)
                        && !(statement.getExpression() instanceof AssignmentTree)
                        && !(site.parent().tree() instanceof CaseTree rule && rule.getBody() != null)
                        && !(site.parent().tree() instanceof ForLoopTree));
    }

    private static boolean writes(Effects effects, Call call) {
        Set<Effect> all = effects.of(call);
        return effects.isForeign(call)
                && call.throwsIoException()
                && (all.contains(Effect.CHANGE) || all.contains(Effect.SYNC));
    }

    private static void ofClause(Site site, TryTree statement, CatchTree clause, Consumer<Mutant.Change> changes) {
        Source source = site.source();
        Tree caught = clause.getParameter().getType();
        List<? extends StatementTree> handling = clause.getBlock().getStatements();
        StatementTree last = handling.isEmpty() ? null : handling.get(handling.size() - 1);
        if (kinds(source, clause).noneMatch(kind -> Call.isA(kind, IO))) {
            return;
        }
        if (last instanceof ThrowTree) {
            if (goesOn(site, statement)) {
                Site rethrow = site.child(clause).child(clause.getBlock()).child(last);
                changes.accept(new Mutant.Change(
                        "Swallow " + source.quote(caught) + " instead of " + source.quote(last),
                        List.of(List.of(source.remove(rethrow.path())), List.of(source.disable(last))),
                        Optional.of(Probe.onEntering(source, last)),
                        ""));
            }
        } else if (statement.getCatches().stream()
                        .flatMap(each -> kinds(source, each))
                        .noneMatch(kind ->
                                kind.toString().matches("java\\.(io\\.IOException|lang\\.(Exception|Throwable))"))
                && throwsAnyKind(site, statement)) {
            List<? extends CatchTree> clauses = statement.getCatches();
            CatchTree end = clauses.get(clauses.size() - 1);
            String twin =
                    " catch (" + IO + " " + clause.getParameter().getName() + ") " + source.text(clause.getBlock());
            changes.accept(new Mutant.Change(
                    "Take any IOException for " + source.quote(caught),
                    List.of(List.of(source.replace(caught, IO)), List.of(Splice.insert(source.end(end), twin))),
                    Optional.of(Probe.onUncaught(source, end)),
                    ""));
        }
    }

    /** Whether there is anything to go on with, or nothing to return. */
    private static boolean goesOn(Site site, TryTree statement) {
        Source source = site.source();
        return !(site.member().tree() instanceof MethodTree method)
                || method.getReturnType() == null
                || source.type(method.getReturnType()) instanceof NoType
                || source.under(method)
                        .anyMatch(tree -> tree instanceof ReturnTree && source.start(tree) > source.end(statement));
    }

    private static boolean throwsAnyKind(Site site, TryTree statement) {
        return tried(statement)
                .flatMap(part -> Call.under(site.source(), part))
                .flatMap(call -> call.target().getThrownTypes().stream())
                .anyMatch(kind -> kind.toString().equals(IO));
    }

    /** The parts whose exceptions the clauses catch. */
    private static Stream<Tree> tried(TryTree statement) {
        return Stream.concat(statement.getResources().stream(), Stream.of(statement.getBlock()));
    }

    private static Stream<TypeMirror> kinds(Source source, CatchTree clause) {
        Tree caught = clause.getParameter().getType();
        List<? extends Tree> each =
                caught instanceof UnionTypeTree union ? union.getTypeAlternatives() : List.of(caught);
        return each.stream().map(source::type).filter(Objects::nonNull);
    }
}
