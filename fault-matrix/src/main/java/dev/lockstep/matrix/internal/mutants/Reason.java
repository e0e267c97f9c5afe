package dev.lockstep.matrix.internal.mutants;

import com.sun.source.tree.AssignmentTree;
import com.sun.source.tree.BinaryTree;
import com.sun.source.tree.BindingPatternTree;
import com.sun.source.tree.ConditionalExpressionTree;
import com.sun.source.tree.ExpressionTree;
import com.sun.source.tree.IdentifierTree;
import com.sun.source.tree.IfTree;
import com.sun.source.tree.LiteralTree;
import com.sun.source.tree.ParenthesizedTree;
import com.sun.source.tree.Tree;
import com.sun.source.tree.UnaryTree;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A part of a condition, and the value that lets the guarded code run. */
record Reason(Site site, boolean onward) {
    private static final Pattern ONLY_ASKS =
            Pattern.compile("(is|has|can|get)[A-Z].*|(not)?[eE]xists|equals|contains.*|size|length|(starts|ends)With");

    /** The parts of a condition of which each alone can keep it from having the value. */
    static List<Reason> in(Site site, boolean value) {
        Tree tree = site.tree();
        if (tree instanceof ParenthesizedTree inner) {
            return in(site.child(inner.getExpression()), value);
        }
        if (tree instanceof UnaryTree not && tree.getKind() == Tree.Kind.LOGICAL_COMPLEMENT) {
            return in(site.child(not.getExpression()), !value);
        }
        if (tree instanceof BinaryTree both
                && tree.getKind() == (value ? Tree.Kind.CONDITIONAL_AND : Tree.Kind.CONDITIONAL_OR)) {
            return Stream.of(both.getLeftOperand(), both.getRightOperand())
                    .flatMap(operand -> in(site.child(operand), value).stream())
                    .toList();
        }
        return List.of(new Reason(site, value));
    }

    boolean canBeSkipped() {
        Source source = site.source();
        return source.isWritten(site.tree())
                && !(site.tree() instanceof LiteralTree)
                && !onlyAvoidsNull()
                // That is the mutant which drops the lock.
                && site.call().filter(site.effects()::isLock).isEmpty()
                && source.under(site.tree())
                        .noneMatch(tree -> tree instanceof BindingPatternTree || tree instanceof AssignmentTree);
    }

    /** Going on with a null that is then used only throws. */
    private boolean onlyAvoidsNull() {
        if (!(site.tree() instanceof BinaryTree test)
                || test.getKind() != (onward ? Tree.Kind.NOT_EQUAL_TO : Tree.Kind.EQUAL_TO)
                || test.getRightOperand().getKind() != Tree.Kind.NULL_LITERAL
                || !(test.getLeftOperand() instanceof IdentifierTree variable)) {
            return false;
        }
        Source source = site.source();
        return source.under(site.member().tree())
                .anyMatch(tree -> tree instanceof IdentifierTree
                        && source.start(tree) > source.end(test)
                        && Objects.equals(source.element(tree), source.element(variable)));
    }

    Mutant.Change skipped(Site guard) {
        Source source = site.source();
        var condition = (ExpressionTree) site.tree();
        List<List<Splice>> spellings = new ArrayList<>();
        String text = condition.getKind() == Tree.Kind.CONDITIONAL_OR || condition instanceof ConditionalExpressionTree
                ? "(" + source.text(condition) + ")"
                : source.text(condition);
        String ignoring = text + (onward ? " || true" : " && false");
        List<Splice> evaluated = List.of(source.replace(
                condition, site.parent().tree() instanceof ParenthesizedTree ? ignoring : "(" + ignoring + ")"));
        withoutIt(guard).ifPresent(splice -> spellings.add(List.of(splice)));
        Site whole = withItsNegations();
        spellings.add(List.of(source.replace(whole.tree(), String.valueOf(valueOf(whole)))));
        // A call may do more than answer, and a test that misses the rest would say nothing about the guard.
        boolean onlyAsks = Call.under(source, condition)
                .allMatch(call -> site.effects().isForeign(call)
                        && ONLY_ASKS.matcher(call.name()).matches());
        spellings.add(onlyAsks ? spellings.size() : 0, evaluated);
        return new Mutant.Change(
                "Take " + source.quote(condition) + " for " + onward,
                spellings,
                Optional.of(Probe.onValue(source, condition, !onward)),
                "");
    }

    /** The edit that a person would make: the operand goes, or the whole clause. */
    private Optional<Splice> withoutIt(Site guard) {
        Source source = site.source();
        Site whole = withItsNegations();
        if (whole.parent().tree() instanceof BinaryTree both) {
            return Optional.of(
                    whole.tree() == both.getLeftOperand()
                            ? new Splice(source.start(both), source.start(both.getRightOperand()), "")
                            : new Splice(source.end(both.getLeftOperand()), source.end(both), ""));
        }
        return guard.tree() instanceof IfTree clause
                        && clause.getElseStatement() == null
                        && whole.parent().tree() == clause.getCondition()
                        && !valueOf(whole)
                ? Optional.of(source.remove(guard.path()))
                : Optional.empty();
    }

    private Site withItsNegations() {
        Site whole = site;
        while (whole.parent().tree() instanceof UnaryTree
                || (whole.parent().tree() instanceof ParenthesizedTree
                        && !(whole.parent().parent().tree() instanceof IfTree))) {
            whole = whole.parent();
        }
        return whole;
    }

    private boolean valueOf(Site whole) {
        boolean value = onward;
        for (Site at = site; at.tree() != whole.tree(); at = at.parent()) {
            value ^= at.parent().tree() instanceof UnaryTree;
        }
        return value;
    }
}
