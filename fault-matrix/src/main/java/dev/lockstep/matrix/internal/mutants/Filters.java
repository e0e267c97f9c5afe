package dev.lockstep.matrix.internal.mutants;

import com.sun.source.tree.ExpressionTree;
import com.sun.source.tree.LambdaExpressionTree;
import java.util.function.Consumer;

/** Skips a guard that is written as a filter on what is about to be changed. */
final class Filters {
    private Filters() {}

    static void propose(Site site, Consumer<Mutant.Change> changes) {
        Call call = site.call()
                .filter(each -> each.name().matches("filter|removeIf")
                        && each.arguments().size() == 1)
                .orElse(null);
        Source source = site.source();
        if (call == null || !site.member().effectsFrom(source.end(call.tree())).contains(Effect.CHANGE)) {
            return;
        }
        boolean keeps = call.name().equals("filter");
        Site test = site.child(call.arguments().get(0));
        if (test.tree() instanceof LambdaExpressionTree lambda
                && lambda.getBody() instanceof ExpressionTree condition) {
            Reason.in(test.child(condition), keeps).stream()
                    .filter(Reason::canBeSkipped)
                    .forEach(reason -> changes.accept(reason.skipped(site)));
        } else if (!source.text(test.tree()).matches("Objects::(nonNull|isNull)")) {
            changes.accept(site.change(
                    "Take " + source.quote(test.tree()) + " for " + keeps,
                    source.replace(test.tree(), "unused$ -> " + keeps)));
        }
    }
}
