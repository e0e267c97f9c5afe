package dev.lockstep.matrix.internal.mutants;

import com.sun.source.tree.BlockTree;
import com.sun.source.tree.CatchTree;
import com.sun.source.tree.ExpressionTree;
import com.sun.source.tree.MethodTree;
import com.sun.source.tree.StatementTree;
import com.sun.source.tree.Tree;
import com.sun.source.util.TreePath;
import java.util.Optional;

/**
 * Text to put around a piece of source, so that {@link #HIT} is evaluated whenever a mutant would behave differently.
 * {@code HIT} is a call that returns true.
 */
record Probe(int start, int end, String before, String after) {
    static final String HIT = "{hit}";

    /** Tells that the nearest statement has begun. A field's initializer has none. */
    static Optional<Probe> onStatement(Source source, TreePath path) {
        for (TreePath at = path; at.getParentPath() != null; at = at.getParentPath()) {
            Tree parent = at.getParentPath().getLeaf();
            if (at.getLeaf() instanceof BlockTree body && parent instanceof MethodTree) {
                return body.getStatements().stream()
                        .filter(source::isOrdinary)
                        .findFirst()
                        .filter(first -> source.start(first) <= source.start(path.getLeaf()) || path.getLeaf() == body)
                        .map(first -> before(source, first));
            }
            if (at.getLeaf() instanceof StatementTree statement
                    && parent instanceof BlockTree
                    && source.isOrdinary(statement)) {
                return Optional.of(before(source, statement));
            }
        }
        return Optional.empty();
    }

    private static Probe before(Source source, Tree statement) {
        return around(source, statement, HIT + "; ", "");
    }

    static Probe onValue(Source source, ExpressionTree condition, boolean value) {
        return around(source, condition, "((", value ? ") && " + HIT + ")" : ") || !" + HIT + ")");
    }

    static Probe onEntering(Source source, StatementTree statement) {
        return around(source, statement, "{ " + HIT + "; ", " }");
    }

    static Probe onFailure(Source source, StatementTree statement) {
        return around(source, statement, "try { ", " }" + rethrowing());
    }

    /** Tells that an {@code IOException} fitted none of a statement's clauses. */
    static Probe onUncaught(Source source, CatchTree last) {
        return around(source, last, "", rethrowing());
    }

    private static String rethrowing() {
        return " catch (java.io.IOException probed$) { " + HIT + "; throw probed$; }";
    }

    private static Probe around(Source source, Tree tree, String before, String after) {
        return new Probe(source.start(tree), source.end(tree), before, after);
    }
}
