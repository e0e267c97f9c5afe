package dev.lockstep.matrix.internal.mutants;

import com.sun.source.tree.BinaryTree;
import com.sun.source.tree.BlockTree;
import com.sun.source.tree.ConditionalExpressionTree;
import com.sun.source.tree.ExpressionTree;
import com.sun.source.tree.IfTree;
import com.sun.source.tree.ParenthesizedTree;
import com.sun.source.tree.StatementTree;
import com.sun.source.tree.ThrowTree;
import com.sun.source.tree.Tree;
import com.sun.source.tree.UnaryTree;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;
import javax.lang.model.element.Element;
import javax.lang.model.type.TypeKind;
import org.jspecify.annotations.Nullable;

/**
 * Skips a guard clause or a second look: makes one reason for holding back never apply. A condition counts if it stands
 * before a change to files, or looks at them, or is a guard clause of a method that such a condition asks.
 */
final class Conditions {
    private final Set<Element> asked = new HashSet<>();

    /** Skipping the guard gives {@code condition} the value {@code onward}. */
    private record Guard(ExpressionTree condition, boolean onward, boolean beforeAChange) {}

    Conditions(List<Site> all) {
        for (Site site : all) {
            guardsAt(site).stream()
                    .filter(Guard::beforeAChange)
                    .forEach(guard ->
                            Call.under(site.source(), guard.condition()).forEach(call -> ask(site.effects(), call)));
        }
    }

    private void ask(Effects effects, Call call) {
        if (call.target().getReturnType().getKind() == TypeKind.BOOLEAN && asked.add(call.target())) {
            effects.callsOf(call.target()).forEach(inner -> ask(effects, inner));
        }
    }

    void propose(Site site, Consumer<Mutant.Change> changes) {
        guardsAt(site).forEach(guard -> {
            boolean matters = guard.beforeAChange()
                    || asked.contains(site.source().element(site.member().tree()));
            for (Reason reason : reasons(site.child(guard.condition()), guard.onward())) {
                if (reason.canBeSkipped()
                        && (matters || site.effectsOf(reason.site().tree()).contains(Effect.LOOK))) {
                    changes.accept(reason.skipped(site));
                }
            }
        });
    }

    private static List<Guard> guardsAt(Site site) {
        if (site.tree() instanceof IfTree branch) {
            return guardsOf(site, branch);
        }
        if (site.tree() instanceof ConditionalExpressionTree choice) {
            boolean ifTrue = !site.effectsOf(choice.getTrueExpression()).isEmpty();
            if (ifTrue == site.effectsOf(choice.getFalseExpression()).isEmpty()) {
                return List.of(new Guard(
                        choice.getCondition(),
                        ifTrue,
                        changes(site, ifTrue ? choice.getTrueExpression() : choice.getFalseExpression())));
            }
        }
        return List.of();
    }

    /** Where both ways change files, either may be the one that holds back and cleans up. */
    private static List<Guard> guardsOf(Site site, IfTree branch) {
        StatementTree then = branch.getThenStatement();
        StatementTree otherwise = branch.getElseStatement();
        boolean isClause = otherwise == null && leaves(then);
        List<Guard> guards = new ArrayList<>();
        if (changes(site, then) && !(last(then) instanceof ThrowTree)) {
            guards.add(new Guard(branch.getCondition(), true, true));
        }
        boolean otherwiseChanges = isClause
                ? site.member().effectsFrom(site.source().end(branch)).contains(Effect.CHANGE)
                : changes(site, otherwise);
        if (isClause || otherwiseChanges) {
            guards.add(new Guard(branch.getCondition(), false, otherwiseChanges));
        }
        // A look that decides what is collected, such as the files to delete.
        return guards.isEmpty() && otherwise == null ? List.of(new Guard(branch.getCondition(), true, false)) : guards;
    }

    private static boolean changes(Site site, @Nullable Tree tree) {
        return site.effectsOf(tree).contains(Effect.CHANGE);
    }

    private static boolean leaves(StatementTree statement) {
        return switch (last(statement).getKind()) {
            case RETURN, THROW, CONTINUE, BREAK, YIELD -> true;
            default -> false;
        };
    }

    private static StatementTree last(StatementTree statement) {
        return statement instanceof BlockTree block && !block.getStatements().isEmpty()
                ? block.getStatements().get(block.getStatements().size() - 1)
                : statement;
    }

    /** The parts of a condition of which each alone can keep it from having the value. */
    private static List<Reason> reasons(Site site, boolean value) {
        Tree tree = site.tree();
        if (tree instanceof ParenthesizedTree inner) {
            return reasons(site.child(inner.getExpression()), value);
        }
        if (tree instanceof UnaryTree not && tree.getKind() == Tree.Kind.LOGICAL_COMPLEMENT) {
            return reasons(site.child(not.getExpression()), !value);
        }
        if (tree instanceof BinaryTree both
                && tree.getKind() == (value ? Tree.Kind.CONDITIONAL_AND : Tree.Kind.CONDITIONAL_OR)) {
            return Stream.of(both.getLeftOperand(), both.getRightOperand())
                    .flatMap(operand -> reasons(site.child(operand), value).stream())
                    .toList();
        }
        return List.of(new Reason(site, value));
    }
}
