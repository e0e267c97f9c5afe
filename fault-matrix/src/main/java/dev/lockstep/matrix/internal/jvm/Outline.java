package dev.lockstep.matrix.internal.jvm;

import static java.util.Objects.requireNonNull;

import com.sun.source.tree.ClassTree;
import com.sun.source.tree.CompilationUnitTree;
import com.sun.source.tree.MethodTree;
import com.sun.source.tree.ModifiersTree;
import com.sun.source.tree.PrimitiveTypeTree;
import com.sun.source.tree.Tree;
import com.sun.source.tree.VariableTree;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.lang.model.element.Modifier;
import org.jspecify.annotations.Nullable;

/**
 * What other files can see of a source file: signatures, and constants that javac copies into them. While an edit keeps
 * the outline, their class files stay right.
 */
final class Outline {
    private final StringBuilder visible = new StringBuilder();
    private final StringBuilder privateConstants = new StringBuilder();
    /** Signatures, by name, of the methods that another file can only depend on by spelling that name. */
    private final Map<String, String> byName = new TreeMap<>();

    private final Set<String> exportedNames = new HashSet<>();
    private Predicate<String> inPackage = source -> true;
    private boolean exportsConstant;
    private String shape = "";

    private final boolean processed;

    private Outline(boolean processed) {
        this.processed = processed;
    }

    /** If the file is {@code processed}, private members count too, since a processor may make public ones of them. */
    static Outline of(CompilationUnitTree unit, boolean processed) {
        var outline = new Outline(processed);
        unit.getTypeDecls().forEach(type -> outline.add(type, null));
        String members = outline.visible + (outline.exportsConstant ? outline.privateConstants.toString() : "");
        String signatures = members + outline.byName.values();
        List<String> imports = unit.getImports().stream()
                .map(line -> line.getQualifiedIdentifier().toString())
                .filter(name -> name.endsWith("*") || signatures.contains(name.substring(name.lastIndexOf('.') + 1)))
                .toList();
        outline.shape = unit.getPackageName() + "\n" + imports + "\n" + members;
        if (unit.getPackageName() != null) {
            String name = unit.getPackageName().toString();
            outline.inPackage = Pattern.compile("package\\s+" + Pattern.quote(name) + "\\s*;")
                    .asPredicate();
        }
        return outline;
    }

    /** Tells, from a source file's text, whether the change from this outline to the other may concern it. */
    Predicate<String> concerned(Outline other) {
        if (!shape.equals(other.shape)) {
            return source -> true;
        }
        Predicate<String> concerned = source -> false;
        for (String name : changedMethods(other)) {
            Predicate<String> calls = Pattern.compile("(?<![\\w$])" + Pattern.quote(name) + "(?![\\w$])")
                    .asPredicate();
            boolean exported = exportedNames.contains(name) || other.exportedNames.contains(name);
            concerned = concerned.or(exported ? calls : inPackage.and(calls));
        }
        return concerned;
    }

    boolean isSameAs(Outline other) {
        return shape.equals(other.shape) && changedMethods(other).isEmpty();
    }

    private List<String> changedMethods(Outline other) {
        return Stream.concat(byName.keySet().stream(), other.byName.keySet().stream())
                .filter(name -> !Objects.equals(byName.get(name), other.byName.get(name)))
                .toList();
    }

    private void add(Tree tree, @Nullable ClassTree owner) {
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
            type.getMembers().forEach(member -> add(member, type));
            line("}");
        } else if (tree instanceof MethodTree method) {
            addMethod(method, requireNonNull(owner));
        } else if (tree instanceof VariableTree field) {
            boolean constant = field.getInitializer() != null
                    && (field.getType() instanceof PrimitiveTypeTree
                            || field.getType().toString().endsWith("String"));
            if (requireNonNull(owner).getKind() == Tree.Kind.RECORD || !isHidden(field.getModifiers())) {
                line(field.getModifiers(), field.getType(), field.getName(), constant ? field.getInitializer() : "");
                exportsConstant |= constant;
            } else if (constant) {
                privateConstants.append(field).append('\n');
            }
        }
    }

    private void addMethod(MethodTree method, ClassTree owner) {
        boolean constructor = method.getReturnType() == null;
        // A private constructor takes away the default one.
        if (isHidden(method.getModifiers()) && !constructor) {
            return;
        }
        String name = method.getName().toString();
        String signature = Arrays.toString(new Object[] {
            owner.getSimpleName(),
            method.getModifiers(),
            method.getTypeParameters(),
            method.getReturnType(),
            name,
            method.getParameters(),
            method.getThrows(),
            method.getDefaultValue()
        });
        boolean hasNoSubclass = owner.getKind() == Tree.Kind.RECORD
                || owner.getModifiers().getFlags().contains(Modifier.FINAL);
        // try-with-resources and for-each call close and iterator without naming them.
        if (hasNoSubclass && !constructor && !name.equals("close") && !name.equals("iterator")) {
            byName.merge(name, signature, String::concat);
            if (!Collections.disjoint(method.getModifiers().getFlags(), Set.of(Modifier.PUBLIC, Modifier.PROTECTED))) {
                exportedNames.add(name);
            }
        } else {
            line(signature);
        }
    }

    private boolean isHidden(ModifiersTree modifiers) {
        return !processed && modifiers.getFlags().contains(Modifier.PRIVATE);
    }

    private void line(@Nullable Object... parts) {
        visible.append(Arrays.toString(parts)).append('\n');
    }
}
