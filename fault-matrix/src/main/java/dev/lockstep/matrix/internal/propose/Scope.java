package dev.lockstep.matrix.internal.propose;

import dev.lockstep.internal.BadInputException;
import dev.lockstep.matrix.internal.project.Config;
import dev.lockstep.matrix.internal.rows.Changes;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The source files that a run is about. */
public final class Scope {
    private final List<Path> places;
    private final @Nullable Changes changes;

    private Scope(List<Path> places, @Nullable Changes changes) {
        this.places = places;
        this.changes = changes;
    }

    /** Takes files or folders. None stands for all. */
    public static Scope of(Config config, List<Path> files, @Nullable String since, Consumer<String> say)
            throws IOException {
        if (!(config.mode() instanceof Config.JavaMode java)) {
            throw new BadInputException(
                    "propose reads Java source, and needs a [java] section; for any language, see `lockstep explore --weaken`");
        }
        List<Path> roots = java.modules().stream()
                .flatMap(module -> module.sources().stream())
                .toList();
        List<Path> places = new ArrayList<>(files.isEmpty() ? roots : List.of());
        for (Path given : files) {
            Path file = Files.exists(given) ? given : config.root().resolve(given);
            if (!Files.exists(file)) {
                throw new BadInputException(given + ": no such file");
            }
            List<Path> within = within(roots, file.toRealPath());
            if (within.isEmpty() || !(Files.isDirectory(file) || file.toString().endsWith(".java"))) {
                throw new BadInputException(given + " is no Java source under the sources of [java]");
            }
            places.addAll(within);
        }
        Changes changes = since == null ? null : Changes.since(config, since);
        if (changes != null && changes.mayHaveWeakenedTheTests()) {
            say.accept("--since " + since + " leaves out nothing, because a test, a row or the build has changed.");
            return new Scope(places, null);
        }
        return new Scope(places, changes);
    }

    /** What lies both in a source root and at or below the file, spelt as the configuration spells it. */
    private static List<Path> within(List<Path> roots, Path real) throws IOException {
        List<Path> places = new ArrayList<>();
        for (Path root : roots) {
            Path realRoot = root.toFile().getCanonicalFile().toPath();
            if (real.startsWith(realRoot)) {
                places.add(root.resolve(realRoot.relativize(real)));
            } else if (realRoot.startsWith(real)) {
                places.add(root);
            }
        }
        return places;
    }

    boolean touches(Config.JavaModule module) {
        return places.stream().anyMatch(place -> module.sources().stream().anyMatch(place::startsWith));
    }

    /** Whether the file was asked for, changed or not. */
    boolean names(Path file) {
        return places.stream().anyMatch(file::startsWith);
    }

    boolean isUnchanged(Path file) throws IOException {
        return changes != null && !changes.mayHaveChanged(file);
    }
}
