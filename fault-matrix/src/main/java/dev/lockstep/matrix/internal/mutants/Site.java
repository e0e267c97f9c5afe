package dev.lockstep.matrix.internal.mutants;

import com.sun.source.tree.CompilationUnitTree;
import com.sun.source.tree.ExpressionStatementTree;
import com.sun.source.tree.LambdaExpressionTree;
import com.sun.source.tree.MemberReferenceTree;
import com.sun.source.tree.Tree;
import com.sun.source.util.TreePath;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.lang.model.type.NoType;
import org.jspecify.annotations.Nullable;

/** A tree that the operators are asked about. */
record Site(Source source, TreePath path, Effects effects) {
    Tree tree() {
        return path.getLeaf();
    }

    Site parent() {
        return new Site(source, path.getParentPath(), effects);
    }

    Site child(Tree tree) {
        return new Site(source, new TreePath(path, tree), effects);
    }

    Site member() {
        return new Site(source, Source.member(path), effects);
    }

    List<Site> all() {
        return Source.under(path).stream()
                .filter(each -> source.isWritten(each.getLeaf()))
                .map(each -> new Site(source, each, effects))
                .toList();
    }

    /** The outermost type around this tree. */
    Site topType() {
        return parent().tree() instanceof CompilationUnitTree ? this : parent().topType();
    }

    Optional<Call> call() {
        return Call.of(source, tree());
    }

    Set<Effect> effectsOf(@Nullable Tree tree) {
        return effects.of(source, tree);
    }

    /** The effects of the calls in this tree that begin at or after a place in the text. */
    Set<Effect> effectsFrom(int position) {
        return Call.under(source, tree())
                .filter(call -> source.start(call.tree()) >= position)
                .flatMap(call -> effects.of(call).stream())
                .collect(Collectors.toSet());
    }

    /** The ways to leave this call out, if nothing uses its result. */
    List<List<Splice>> withoutTheCall() {
        Tree parent = parent().tree();
        if (parent instanceof ExpressionStatementTree) {
            return List.of(List.of(source.remove(parent().path)), List.of(source.disable(parent)));
        }
        if (tree() instanceof MemberReferenceTree) {
            return Stream.of("() -> {}", "unused$ -> {}")
                    .map(lambda -> List.of(source.replace(tree(), lambda)))
                    .toList();
        }
        boolean isWholeLambda = parent instanceof LambdaExpressionTree && source.type(tree()) instanceof NoType;
        return isWholeLambda ? List.of(List.of(source.replace(tree(), "{}"))) : List.of();
    }

    /** A change that any run of this statement may show. */
    Mutant.Change change(String edit, List<List<Splice>> spellings, String artifact) {
        return new Mutant.Change(edit, spellings, Probe.onStatement(source, path), artifact);
    }

    Mutant.Change change(String edit, Splice... splices) {
        return change(edit, List.of(List.of(splices)), "");
    }
}
