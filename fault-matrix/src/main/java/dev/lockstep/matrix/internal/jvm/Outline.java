package dev.lockstep.matrix.internal.jvm;

import com.sun.source.tree.ClassTree;
import com.sun.source.tree.CompilationUnitTree;
import com.sun.source.tree.MethodTree;
import com.sun.source.tree.ModifiersTree;
import com.sun.source.tree.PrimitiveTypeTree;
import com.sun.source.tree.Tree;
import com.sun.source.tree.VariableTree;
import java.util.Arrays;
import java.util.List;
import javax.lang.model.element.Modifier;
import org.jspecify.annotations.Nullable;

/**
 * What other files can see of a source file: signatures, and constants that javac copies into them. While an edit keeps
 * the outline, their class files stay right.
 */
final class Outline {
    private final StringBuilder visible = new StringBuilder();
    private final StringBuilder privateConstants = new StringBuilder();
    private boolean exportsConstant;

    private Outline() {}

    static String of(CompilationUnitTree unit) {
        var outline = new Outline();
        unit.getTypeDecls().forEach(type -> outline.add(type, false));
        String members = outline.visible + (outline.exportsConstant ? outline.privateConstants.toString() : "");
        List<String> imports = unit.getImports().stream()
                .map(line -> line.getQualifiedIdentifier().toString())
                .filter(name -> name.endsWith("*") || members.contains(name.substring(name.lastIndexOf('.') + 1)))
                .toList();
        return unit.getPackageName() + "\n" + imports + "\n" + members;
    }

    private void add(Tree tree, boolean inRecord) {
        if (tree instanceof ClassTree type) {
            line(
                    type.getModifiers(),
                    type.getKind(),
                    type.getSimpleName(),
                    type.getTypeParameters(),
                    type.getExtendsClause(),
                    type.getImplementsClause(),
                    type.getPermitsClause(),
                    "{");
            type.getMembers().forEach(member -> add(member, type.getKind() == Tree.Kind.RECORD));
            line("}");
        } else if (tree instanceof MethodTree method) {
            // A private constructor takes away the default one.
            if (!isPrivate(method.getModifiers()) || method.getReturnType() == null) {
                line(
                        method.getModifiers(),
                        method.getTypeParameters(),
                        method.getReturnType(),
                        method.getName(),
                        method.getParameters(),
                        method.getThrows(),
                        method.getDefaultValue());
            }
        } else if (tree instanceof VariableTree field) {
            boolean constant = field.getInitializer() != null
                    && (field.getType() instanceof PrimitiveTypeTree
                            || field.getType().toString().endsWith("String"));
            if (inRecord || !isPrivate(field.getModifiers())) {
                line(field.getModifiers(), field.getType(), field.getName(), constant ? field.getInitializer() : "");
                exportsConstant |= constant;
            } else if (constant) {
                privateConstants.append(field).append('\n');
            }
        }
    }

    private static boolean isPrivate(ModifiersTree modifiers) {
        return modifiers.getFlags().contains(Modifier.PRIVATE);
    }

    private void line(@Nullable Object... parts) {
        visible.append(Arrays.toString(parts)).append('\n');
    }
}
