package dev.lockstep.matrix.internal.mutants;

import com.sun.source.tree.CompilationUnitTree;
import com.sun.source.tree.MethodTree;
import com.sun.source.tree.Tree;
import com.sun.source.tree.VariableTree;
import com.sun.source.util.TreePath;
import com.sun.source.util.Trees;
import dev.lockstep.matrix.internal.jvm.Analysis;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Consumer;

/** All the mutants of a module. */
public final class Mutants {
    private Mutants() {}

    /** In the order of the files and their lines. */
    public static List<Mutant> of(Analysis analysis, Path root) throws IOException {
        List<Source> sources = new ArrayList<>();
        for (CompilationUnitTree unit : analysis.units()) {
            String path = root.relativize(Path.of(unit.getSourceFile().toUri()))
                    .toString()
                    .replace(File.separatorChar, '/');
            sources.add(new Source(
                    path, unit.getSourceFile().getCharContent(true).toString(), unit, Trees.instance(analysis.task())));
        }
        var effects = new Effects(sources, analysis.task().getElements());
        List<Site> sites = sources.stream()
                .flatMap(source -> source.unit().getTypeDecls().stream()
                        .flatMap(type ->
                                new Site(source, new TreePath(source.unit()), effects).child(type).all().stream()))
                .toList();
        List<BiConsumer<Site, Consumer<Mutant.Change>>> operators = List.of(
                Promises::propose,
                new Options(sites)::propose,
                Filters::propose,
                FileLocks::propose,
                ThreadLocks::propose,
                Releases::propose,
                new Conditions(sites)::propose,
                Errors::propose,
                Swaps::propose);
        List<Mutant> mutants = new ArrayList<>();
        Map<String, Integer> namesakes = new HashMap<>();
        Set<Object> made = new HashSet<>();
        for (Site site : sites) {
            Source source = site.source();
            operators.forEach(operator -> operator.accept(site, change -> {
                List<Splice> edit = change.spellings().get(0);
                if (made.add(List.of(source.path(), edit))) {
                    String name = memberName(site) + ": " + change.edit();
                    int count = namesakes.merge(source.path() + name, 1, Integer::sum);
                    int first = edit.stream().mapToInt(Splice::start).min().orElseThrow();
                    mutants.add(new Mutant(
                            source,
                            (int) source.unit().getLineMap().getLineNumber(first),
                            count == 1 ? name : name + " (" + count + ")",
                            change));
                }
            }));
        }
        mutants.sort(Comparator.comparing(Mutant::path).thenComparingInt(Mutant::line));
        return mutants;
    }

    private static String memberName(Site site) {
        Tree member = site.member().tree();
        if (member instanceof MethodTree method) {
            return method.getReturnType() == null
                    ? "constructor"
                    : method.getName().toString();
        }
        return member instanceof VariableTree field ? field.getName().toString() : "initializer";
    }
}
