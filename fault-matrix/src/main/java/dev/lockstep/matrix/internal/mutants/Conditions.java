package dev.lockstep.matrix.internal.mutants;

import com.sun.source.tree.BinaryTree;
import com.sun.source.tree.BlockTree;
import com.sun.source.tree.ConditionalExpressionTree;
import com.sun.source.tree.ExpressionTree;
import com.sun.source.tree.IfTree;
import com.sun.source.tree.StatementTree;
import com.sun.source.tree.ThrowTree;
import com.sun.source.tree.Tree;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import javax.lang.model.element.Element;
import javax.lang.model.type.TypeKind;
import org.jspecify.annotations.Nullable;

/**
 * Skips a guard clause or a second look: makes one reason for holding back never apply. A condition counts if it stands
 * before a change to files, or touches them, or is in a method that is asked or may throw before such a change.
 */
final class Conditions {
    private final Set<Element> asked = new HashSet<>();
    private final Set<Element> calledBeforeAChange = new HashSet<>();

    /** Skipping the guard gives {@code condition} the value {@code onward}. */
    private record Guard(ExpressionTree condition, boolean onward, boolean beforeAChange) {}

    Conditions(List<Site> all) {
        for (Site site : all) {
            site.call()
                    .filter(call -> !site.effects().isForeign(call) && isBeforeAChange(site))
                    .ifPresent(call -> calledBeforeAChange.add(call.target()));
            guardsAt(site).stream()
                    .filter(Guard::beforeAChange)
                    .forEach(guard ->
                            Call.under(site.source(), guard.condition()).forEach(call -> ask(site.effects(), call)));
        }
    }

    /** Its result may also be what is changed, as in {@code delete(checked(name))}. */
    private static boolean isBeforeAChange(Site call) {
        return Call.under(call.source(), call.member().tree())
                .anyMatch(other -> other.tree() != call.tree()
                        && call.source().end(other.tree()) >= call.source().end(call.tree())
                        && call.effects().of(other).contains(Effect.CHANGE));
    }

    private void ask(Effects effects, Call call) {
        if (call.target().getReturnType().getKind() == TypeKind.BOOLEAN && asked.add(call.target())) {
            effects.callsOf(call.target()).forEach(inner -> ask(effects, inner));
        }
    }

    void propose(Site site, Consumer<Mutant.Change> changes) {
        guardsAt(site).forEach(guard -> {
            Element method = site.source().element(site.member().tree());
            boolean refuses =
                    site.tree() instanceof IfTree clause && last(clause.getThenStatement()) instanceof ThrowTree;
            boolean matters = guard.beforeAChange()
                    || asked.contains(method)
                    || (refuses && calledBeforeAChange.contains(method))
                    || steersAWalk(site);
            for (Reason reason : Reason.in(site.child(guard.condition()), guard.onward())) {
                if (reason.canBeSkipped()
                        && (matters || !site.effectsOf(reason.site().tree()).isEmpty())) {
                    changes.accept(reason.skipped(site));
                }
            }
        });
    }

    /** Spares a folder from a visitor whose other methods change files. */
    private static boolean steersAWalk(Site site) {
        return site.tree() instanceof IfTree clause
                && site.source()
                        .text(clause.getThenStatement())
                        .matches("(?s).*\\b(SKIP_SUBTREE|SKIP_SIBLINGS|TERMINATE)\\b.*")
                && changes(site, site.member().parent().tree());
    }

    private static List<Guard> guardsAt(Site site) {
        if (site.tree() instanceof BinaryTree both
                && (both.getKind() == Tree.Kind.CONDITIONAL_AND || both.getKind() == Tree.Kind.CONDITIONAL_OR)
                && changes(site, both.getRightOperand())) {
            return List.of(new Guard(both.getLeftOperand(), both.getKind() == Tree.Kind.CONDITIONAL_AND, true));
        }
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
}
