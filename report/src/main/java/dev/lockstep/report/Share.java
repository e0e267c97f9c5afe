package dev.lockstep.report;

import dev.lockstep.internal.Shard;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What a shard says of itself, whether it ran rows or mutants. */
record Share(List<RowResult> rows, String problem, String shard, List<String> selected, String fingerprint) {
    static Share of(MatrixResult matrix) {
        return new Share(matrix.rows(), matrix.problem(), matrix.shard(), matrix.selected(), matrix.fingerprint());
    }

    static Share of(MutantsResult result) {
        return new Share(result.mutants(), result.problem(), result.shard(), result.selected(), result.fingerprint());
    }

    /** The whole run, with whatever is wrong with its shards as its problem. */
    static Share join(List<Share> shares, List<String> otherProblems) {
        List<String> selected = shares.isEmpty() ? List.of() : shares.get(0).selected();
        return new Share(
                shares.stream()
                        .flatMap(share -> share.rows().stream())
                        .sorted(Comparator.comparing(row -> selected.indexOf(row.id())))
                        .toList(),
                Stream.of(otherProblems, shares.stream().map(Share::problem).toList(), misfits(shares))
                        .flatMap(List::stream)
                        .filter(problem -> !problem.isEmpty())
                        .distinct()
                        .collect(Collectors.joining("; ")),
                "",
                selected,
                "");
    }

    private static List<String> misfits(List<Share> shares) {
        if (shares.isEmpty()) {
            return List.of();
        }
        List<Shard> found =
                shares.stream().map(share -> Shard.parse(share.shard())).toList();
        int count = found.get(0).count();
        List<String> selected = shares.get(0).selected();
        if (found.stream().anyMatch(shard -> shard.count() != count)
                || shares.stream().anyMatch(share -> !share.selected().equals(selected))) {
            return List.of("The shards are not from one run: their counts or their lists of rows differ");
        }
        List<String> problems = new ArrayList<>();
        if (shares.stream().map(Share::fingerprint).distinct().count() > 1) {
            problems.add("The shards are not from one run: they were made from different sources or rows");
        }
        for (int index = 1; index <= count; index++) {
            var shard = new Shard(index, count);
            int copies = Collections.frequency(found, shard);
            String name = "Shard " + index + "/" + count;
            if (copies != 1) {
                problems.add(name + (copies == 0 ? " is missing" : " is given " + copies + " times"));
            } else if (!shares.get(found.indexOf(shard)).rows().stream()
                    .map(RowResult::id)
                    .toList()
                    .equals(shard.of(selected))) {
                problems.add(name + " does not hold all of its rows");
            }
        }
        return problems;
    }
}
