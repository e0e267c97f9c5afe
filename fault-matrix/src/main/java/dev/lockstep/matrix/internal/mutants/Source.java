package dev.lockstep.matrix.internal.mutants;

import com.sun.source.tree.BlockTree;
import com.sun.source.tree.ClassTree;
import com.sun.source.tree.CompilationUnitTree;
import com.sun.source.tree.IdentifierTree;
import com.sun.source.tree.StatementTree;
import com.sun.source.tree.Tree;
import com.sun.source.util.TreePath;
import com.sun.source.util.TreePathScanner;
import com.sun.source.util.Trees;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import javax.lang.model.element.Element;
import javax.lang.model.type.TypeMirror;
import org.jspecify.annotations.Nullable;

/** One attributed file: its text, and what its trees mean. {@code path} is relative to the project. */
record Source(String path, String text, CompilationUnitTree unit, Trees trees) {
    private static final int LONGEST_QUOTE = 70;

    int start(Tree tree) {
        return (int) trees.getSourcePositions().getStartPosition(unit, tree);
    }

    int end(Tree tree) {
        return (int) trees.getSourcePositions().getEndPosition(unit, tree);
    }

    /** False for what the compiler or a processor has added. */
    boolean isWritten(Tree tree) {
        return start(tree) >= 0 && end(tree) > start(tree);
    }

    /** Written, and not a constructor's call of another, which nothing may precede or wrap. */
    boolean isOrdinary(StatementTree statement) {
        return isWritten(statement) && !text(statement).matches("(?s)(this|super)\\s*\\(.*");
    }

    String text(Tree tree) {
        return text.substring(start(tree), end(tree));
    }

    /** The code on one line, however it was wrapped. */
    String quote(Tree tree) {
        String line = text(tree).replaceAll("(?<=\\()\\s+|\\s+(?=\\.)|;$", "").replaceAll("\\s+", " ");
        return "`"
                + (line.codePointCount(0, line.length()) <= LONGEST_QUOTE
                        ? line
                        : line.substring(0, line.offsetByCodePoints(0, LONGEST_QUOTE)) + "...")
                + "`";
    }

    /** The white space before the line on which a tree starts. */
    String indent(Tree tree) {
        String line = text.substring(text.lastIndexOf('\n', start(tree)) + 1, start(tree));
        return line.substring(0, line.length() - line.stripLeading().length());
    }

    Splice replace(Tree tree, String replacement) {
        return new Splice(start(tree), end(tree), replacement);
    }

    /** Takes a statement out, with its lines if it has them to itself. */
    Splice remove(TreePath statement) {
        Tree tree = statement.getLeaf();
        if (!(statement.getParentPath().getLeaf() instanceof BlockTree)) {
            return replace(tree, "{}");
        }
        int from = text.lastIndexOf('\n', start(tree)) + 1;
        int to = text.indexOf('\n', end(tree)) + 1;
        boolean alone = to > 0
                && text.substring(from, start(tree)).isBlank()
                && text.substring(end(tree), to).isBlank();
        return alone ? new Splice(from, to, "") : replace(tree, "");
    }

    /** For a statement that the code needs in order to compile, as when it alone throws what is caught. */
    Splice disable(Tree statement) {
        return replace(statement, "{ if (false) " + text(statement) + " }");
    }

    @Nullable
    Element element(Tree tree) {
        return trees.getElement(new TreePath(new TreePath(unit), tree));
    }

    @Nullable
    TypeMirror type(Tree tree) {
        return trees.getTypeMirror(new TreePath(new TreePath(unit), tree));
    }

    /** The tree and all that lies in it, in the order of the text. */
    static List<TreePath> under(TreePath top) {
        List<TreePath> paths = new ArrayList<>(List.of(top));
        new TreePathScanner<Void, Void>() {
            @Override
            public @Nullable Void scan(@Nullable Tree tree, @Nullable Void nothing) {
                if (tree != null) {
                    paths.add(new TreePath(getCurrentPath(), tree));
                }
                return super.scan(tree, null);
            }
        }.scan(top, null);
        return paths;
    }

    Stream<Tree> under(Tree top) {
        return under(new TreePath(new TreePath(unit), top)).stream().map(TreePath::getLeaf);
    }

    /** Whether the tree uses the variable. */
    boolean mentions(Tree tree, @Nullable Element variable) {
        return variable != null
                && under(tree).anyMatch(each -> each instanceof IdentifierTree && variable.equals(element(each)));
    }

    /** The method, the initializer or the field in which a tree lies. */
    static TreePath member(TreePath path) {
        TreePath at = path;
        while (at.getParentPath() != null && !(at.getParentPath().getLeaf() instanceof ClassTree)) {
            at = at.getParentPath();
        }
        return at;
    }
}
