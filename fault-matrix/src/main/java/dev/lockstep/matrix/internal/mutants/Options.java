package dev.lockstep.matrix.internal.mutants;

import com.sun.source.tree.BinaryTree;
import com.sun.source.tree.CaseTree;
import com.sun.source.tree.ExpressionTree;
import com.sun.source.tree.IdentifierTree;
import com.sun.source.tree.MemberSelectTree;
import com.sun.source.tree.NewArrayTree;
import com.sun.source.tree.Tree;
import com.sun.source.tree.VariableTree;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import javax.lang.model.element.Element;
import javax.lang.model.element.ElementKind;

/** Drops an option by which a file operation promises more than it otherwise would. */
final class Options {
    private static final String NO_LINKS = "NOFOLLOW_LINKS";

    /** With nothing in their place some calls would always fail, and any test would see that. */
    private static final Map<String, String> SUBSTITUTES = Map.of(
            "ATOMIC_MOVE", "java.nio.file.StandardCopyOption.REPLACE_EXISTING",
            "CREATE_NEW", "java.nio.file.StandardOpenOption.CREATE",
            "SYNC", "java.nio.file.StandardOpenOption.WRITE",
            "DSYNC", "java.nio.file.StandardOpenOption.WRITE");

    /** Nothing can stand for this option, so a variable that holds it is dropped where it is used. */
    private final Set<Element> holdNoLinks = new HashSet<>();

    Options(List<Site> all) {
        for (Site site : all) {
            if (site.parent().tree() instanceof VariableTree variable
                    && nameOf(site).equals(NO_LINKS)) {
                holdNoLinks.add(site.source().element(variable));
            }
        }
    }

    private String nameOf(Site site) {
        Element constant = site.tree() instanceof IdentifierTree || site.tree() instanceof MemberSelectTree
                ? site.source().element(site.tree())
                : null;
        if (constant == null || !Call.isA(constant.asType(), "java.nio.file.OpenOption", "java.nio.file.CopyOption")) {
            return "";
        }
        return holdNoLinks.contains(constant)
                ? NO_LINKS
                : constant.getKind() == ElementKind.ENUM_CONSTANT
                        ? constant.getSimpleName().toString()
                        : "";
    }

    void propose(Site site, Consumer<Mutant.Change> changes) {
        String option = nameOf(site);
        if ((!option.equals(NO_LINKS) && !SUBSTITUTES.containsKey(option)) || isOnlyCompared(site)) {
            return;
        }
        Source source = site.source();
        Site user = site.parent();
        List<? extends ExpressionTree> list =
                user.tree() instanceof NewArrayTree array && array.getInitializers() != null
                        ? array.getInitializers()
                        : user.call().map(Call::arguments).orElse(List.of());
        String substitute = SUBSTITUTES.get(option);
        List<List<Splice>> spellings = new ArrayList<>();
        if (list.contains(site.tree())) {
            if (user.call().filter(call -> call.name().equals("add")).isPresent() && substitute == null) {
                spellings.addAll(user.withoutTheCall());
            }
            // A set refuses to be made with one option twice.
            if (substitute == null
                    || option.endsWith("SYNC")
                    || list.stream()
                            .anyMatch(other ->
                                    substitute.endsWith("." + other.toString().replaceFirst(".*\\.", "")))) {
                spellings.add(List.of(without(source, list, list.indexOf(site.tree()))));
            }
        }
        if (substitute != null) {
            spellings.add(List.of(source.replace(site.tree(), substitute)));
        }
        if (!spellings.isEmpty()) {
            changes.accept(site.change("Drop " + option + " from " + source.quote(user.tree()), spellings, ""));
        }
    }

    private static boolean isOnlyCompared(Site site) {
        Tree parent = site.parent().tree();
        return parent instanceof BinaryTree
                || parent instanceof MemberSelectTree
                || (parent instanceof CaseTree label && label.getExpressions().contains(site.tree()))
                || site.parent()
                        .call()
                        .filter(call -> call.name().matches("contains|equals|remove"))
                        .isPresent();
    }

    private static Splice without(Source source, List<? extends ExpressionTree> list, int at) {
        if (list.size() == 1) {
            return source.replace(list.get(0), "");
        }
        return at == 0
                ? new Splice(source.start(list.get(0)), source.start(list.get(1)), "")
                : new Splice(source.end(list.get(at - 1)), source.end(list.get(at)), "");
    }
}
