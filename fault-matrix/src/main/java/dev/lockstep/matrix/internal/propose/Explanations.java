package dev.lockstep.matrix.internal.propose;

import dev.lockstep.matrix.internal.jvm.JavaTrials;
import dev.lockstep.matrix.internal.mutants.Mutant;
import dev.lockstep.matrix.internal.project.Config;
import dev.lockstep.matrix.internal.rows.FileEdit;
import dev.lockstep.matrix.internal.rows.Row;
import dev.lockstep.matrix.internal.rows.Rows;
import dev.lockstep.matrix.internal.rows.StaleException;
import dev.lockstep.report.RowResult;
import java.io.IOException;
import java.nio.file.Files;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

/** Why a mutant need not run: a row makes the same edit, or the configuration accepts it. */
final class Explanations {
    private final Config config;
    private final Map<String, Map<Row, FileEdit>> rowsByPath = new HashMap<>();
    private final Map<FileEdit, String> codeOfRows = new HashMap<>();

    Explanations(Config config) throws IOException {
        this.config = config;
        for (Row row : Rows.ifAny(config)) {
            // A row that does more than the mutant may be killed for the rest.
            editOf(row)
                    .ifPresent(edit -> rowsByPath
                            .computeIfAbsent(edit.path(), path -> new LinkedHashMap<>())
                            .put(row, edit));
        }
    }

    private Optional<FileEdit> editOf(Row row) throws IOException {
        try {
            List<FileEdit> edits = row.apply(config.root());
            return Optional.of(edits.get(0))
                    .filter(edit -> edits.size() == 1 && edit.path().endsWith(".java"));
        } catch (StaleException coversNothing) {
            return Optional.empty();
        }
    }

    /** Without layout, comments, imports and the packages in names. */
    private static String code(JavaTrials.Build parser, FileEdit edit) throws IOException {
        return parser.declarations(Objects.toString(edit.after(), ""))
                .replaceAll("\\bjava(\\.[a-z]+)+\\.|\\b(Standard\\w+Option)\\.", "");
    }

    Optional<RowResult> of(Mutant mutant, JavaTrials.Build parser) throws IOException {
        Map<Row, FileEdit> rows = rowsByPath.getOrDefault(mutant.path(), Map.of());
        for (FileEdit spelling : rows.isEmpty() ? List.<FileEdit>of() : mutant.spellings()) {
            String code = code(parser, spelling);
            for (Map.Entry<Row, FileEdit> row : rows.entrySet()) {
                if (!codeOfRows.containsKey(row.getValue())) {
                    codeOfRows.put(row.getValue(), code(parser, row.getValue()));
                }
                if (code.equals(codeOfRows.get(row.getValue()))) {
                    return Optional.of(Fate.COVERED.of(
                            mutant,
                            spelling,
                            row.getKey().test(),
                            "",
                            "Row " + row.getKey().id() + " makes this edit."));
                }
            }
        }
        return config.proposing().accepted().stream()
                .filter(accepted -> fits(accepted, mutant))
                .findFirst()
                .map(accepted -> Fate.ACCEPTED.of(mutant, mutant.spellings().get(0), "", "", accepted.reason()));
    }

    private boolean fits(Config.Accepted accepted, Mutant mutant) {
        return accepted.mutant().equals(mutant.name())
                && accepted.file().equals(config.root().resolve(mutant.path()));
    }

    /** Names what the configuration accepts in vain. */
    List<String> unused(List<Mutant> all, Scope scope) {
        return config.proposing().accepted().stream()
                .filter(accepted -> scope.names(accepted.file()) || !Files.exists(accepted.file()))
                .filter(accepted -> all.stream().noneMatch(mutant -> fits(accepted, mutant)))
                .map(accepted -> "Accepted, but " + config.root().relativize(accepted.file()) + " has no such mutant: "
                        + accepted.mutant())
                .toList();
    }
}
