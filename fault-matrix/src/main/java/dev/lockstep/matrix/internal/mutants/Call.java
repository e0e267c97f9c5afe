package dev.lockstep.matrix.internal.mutants;

import static java.util.Objects.requireNonNull;

import com.sun.source.tree.ExpressionTree;
import com.sun.source.tree.MemberReferenceTree;
import com.sun.source.tree.MemberSelectTree;
import com.sun.source.tree.MethodInvocationTree;
import com.sun.source.tree.NewClassTree;
import com.sun.source.tree.Tree;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import javax.lang.model.element.ExecutableElement;
import javax.lang.model.element.TypeElement;
import javax.lang.model.type.DeclaredType;
import javax.lang.model.type.TypeMirror;
import org.jspecify.annotations.Nullable;

/** A call of a method or a constructor, or a reference to one. */
record Call(Source source, Tree tree, ExecutableElement target) {
    static Optional<Call> of(Source source, Tree tree) {
        boolean calls = tree instanceof MethodInvocationTree
                || tree instanceof NewClassTree
                || tree instanceof MemberReferenceTree;
        return calls && source.element(tree) instanceof ExecutableElement target
                ? Optional.of(new Call(source, tree, target))
                : Optional.empty();
    }

    static Stream<Call> under(Source source, Tree top) {
        return source.under(top).flatMap(tree -> of(source, tree).stream());
    }

    String name() {
        return target.getSimpleName().toString();
    }

    List<? extends ExpressionTree> arguments() {
        return tree instanceof MethodInvocationTree call
                ? call.getArguments()
                : tree instanceof NewClassTree creation ? creation.getArguments() : List.of();
    }

    /** What stands before the last dot, or the two colons. */
    Optional<ExpressionTree> receiver() {
        if (tree instanceof MemberReferenceTree reference) {
            return Optional.of(reference.getQualifierExpression());
        }
        return tree instanceof MethodInvocationTree call && call.getMethodSelect() instanceof MemberSelectTree select
                ? Optional.of(select.getExpression())
                : Optional.empty();
    }

    /** Whether the method belongs to one of these types, or to a subtype. */
    boolean isOf(String... types) {
        return isA(owner(), types);
    }

    TypeMirror owner() {
        return requireNonNull(target.getEnclosingElement()).asType();
    }

    boolean throwsIoException() {
        return target.getThrownTypes().stream().anyMatch(type -> isA(type, "java.io.IOException"));
    }

    static boolean isA(@Nullable TypeMirror type, String... names) {
        return type instanceof DeclaredType declared
                && declared.asElement() instanceof TypeElement element
                && (List.of(names).contains(element.getQualifiedName().toString())
                        || isA(element.getSuperclass(), names)
                        || element.getInterfaces().stream().anyMatch(parent -> isA(parent, names)));
    }
}
