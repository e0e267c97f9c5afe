package dev.lockstep.matrix.internal.mutants;

import dev.lockstep.matrix.internal.rows.FileEdit;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * The sources with a probe for each mutant. A probe calls an empty class of its own, so its only effect is that a class
 * file is read. That shows in the file's access time, whichever JVM ran the code, and a harness that watches the code's
 * files and static state has nothing to notice.
 */
public final class Probes {
    private static final String HOLDER = "FaultMatrixProbes";
    private static final String PACKAGE = "faultmatrixprobes";

    /** Mutants that differ in the same circumstances share a probe. */
    private final List<List<Mutant>> probed;

    public Probes(List<Mutant> mutants) {
        probed = List.copyOf(mutants.stream()
                .filter(mutant -> mutant.probe().isPresent())
                .collect(Collectors.groupingBy(
                        mutant -> List.of(mutant.path(), mutant.probe()), LinkedHashMap::new, Collectors.toList()))
                .values());
    }

    /** A mutant with no probe may be reached by any test. */
    public Set<Mutant> mutants() {
        return probed.stream().flatMap(List::stream).collect(Collectors.toSet());
    }

    /** The probes' own source goes under {@code sourceRoot}, which is relative to the project. */
    public List<FileEdit> edits(String sourceRoot) {
        List<FileEdit> edits = new ArrayList<>();
        IntStream.range(0, probed.size())
                .boxed()
                .collect(Collectors.groupingBy(
                        number -> probed.get(number).get(0).path()))
                .forEach((path, numbers) -> {
                    String original = probed.get(numbers.get(0)).get(0).original();
                    edits.add(new FileEdit(path, original, Splice.apply(original, insertions(numbers))));
                });
        String classes = IntStream.range(0, probed.size())
                .mapToObj("public static class P%d { public static boolean hit() { return true; } }\n"::formatted)
                .collect(Collectors.joining());
        edits.add(new FileEdit(
                Path.of(sourceRoot, PACKAGE, HOLDER + ".java").toString(),
                null,
                "package " + PACKAGE + ";\npublic class " + HOLDER + " {\n" + classes + "}\n"));
        return edits;
    }

    /** The mutants of each class file, relative to the compiler's output. */
    public Map<Path, List<Mutant>> classFiles() {
        return IntStream.range(0, probed.size())
                .boxed()
                .collect(Collectors.toMap(number -> Path.of(PACKAGE, HOLDER + "$P" + number + ".class"), probed::get));
    }

    /** Probes nest. Where several meet, the inner ones close first, and then the outer ones open. */
    private List<Splice> insertions(List<Integer> numbers) {
        List<Integer> outerFirst = new ArrayList<>(numbers);
        outerFirst.sort(Comparator.comparing(
                this::probe, Comparator.comparingInt(Probe::start).thenComparingInt(probe -> -probe.end())));
        List<Splice> closing = new ArrayList<>();
        List<Splice> opening = new ArrayList<>();
        for (int number : outerFirst) {
            Probe probe = probe(number);
            String hit = PACKAGE + "." + HOLDER + ".P" + number + ".hit()";
            opening.add(Splice.insert(probe.start(), probe.before().replace(Probe.HIT, hit)));
            closing.add(0, Splice.insert(probe.end(), probe.after().replace(Probe.HIT, hit)));
        }
        closing.addAll(opening);
        return closing;
    }

    private Probe probe(int number) {
        return probed.get(number).get(0).probe().orElseThrow();
    }
}
