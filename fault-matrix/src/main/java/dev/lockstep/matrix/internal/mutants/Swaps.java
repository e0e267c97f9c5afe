package dev.lockstep.matrix.internal.mutants;

import com.sun.source.tree.AssignmentTree;
import com.sun.source.tree.BlockTree;
import com.sun.source.tree.ExpressionStatementTree;
import com.sun.source.tree.ReturnTree;
import com.sun.source.tree.StatementTree;
import com.sun.source.tree.Tree;
import com.sun.source.tree.TryTree;
import com.sun.source.tree.VariableTree;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;

/** Swaps two neighbouring file operations, unless their order cannot matter or the second needs the first's result. */
final class Swaps {
    private Swaps() {}

    static void propose(Site site, Consumer<Mutant.Change> changes) {
        if (!(site.tree() instanceof BlockTree block)) {
            return;
        }
        Source source = site.source();
        List<? extends StatementTree> statements = block.getStatements();
        for (int at = 1; at < statements.size(); at++) {
            StatementTree first = statements.get(at - 1);
            StatementTree second = statements.get(at);
            if (isOperation(site, first)
                    && isOperation(site, second)
                    && !both(site, first, second, Effect.LOOK)
                    && !(isSync(site, first) && isSync(site, second))
                    && !needs(source, second, first)) {
                changes.accept(site.child(first)
                        .change(
                                "Swap " + source.quote(first) + " and " + source.quote(second),
                                source.replace(first, source.text(second)),
                                source.replace(second, source.text(first))));
            }
        }
    }

    private static boolean isOperation(Site site, StatementTree statement) {
        boolean isSimple = (statement instanceof ExpressionStatementTree || statement instanceof VariableTree)
                && site.source().isOrdinary(statement)
                && site.source().text(statement).endsWith(";");
        boolean usesAFileAndGoesOn = statement instanceof TryTree use
                && !use.getResources().isEmpty()
                && site.source().under(statement).noneMatch(ReturnTree.class::isInstance);
        return (isSimple || usesAFileAndGoesOn) && !site.effectsOf(statement).isEmpty();
    }

    private static boolean both(Site site, Tree first, Tree second, Effect only) {
        return site.effectsOf(first).equals(Set.of(only))
                && site.effectsOf(second).equals(Set.of(only));
    }

    private static boolean isSync(Site site, StatementTree statement) {
        return statement instanceof ExpressionStatementTree step
                && Call.of(site.source(), step.getExpression())
                        .filter(site.effects()::isSync)
                        .isPresent();
    }

    private static boolean needs(Source source, StatementTree second, StatementTree first) {
        Tree made = first instanceof ExpressionStatementTree step
                        && step.getExpression() instanceof AssignmentTree assignment
                ? assignment.getVariable()
                : first;
        // The second variable of one declaration starts where the first does.
        return source.start(second) < source.end(first)
                || (!(made instanceof ExpressionStatementTree) && source.mentions(second, source.element(made)));
    }
}
