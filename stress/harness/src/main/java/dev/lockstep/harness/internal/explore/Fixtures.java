package dev.lockstep.harness.internal.explore;

import dev.lockstep.harness.Fixture;
import dev.lockstep.harness.Invariant;
import dev.lockstep.harness.internal.driver.World;
import dev.lockstep.harness.internal.run.Check;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Prepares each schedule by running these in order. The function makes an observer of a root. */
public record Fixtures(List<Fixture> fixtures, @Nullable Function<Path, Plan.Observer> observing)
        implements Plan.Preparation {
    public Fixtures {
        fixtures = List.copyOf(fixtures);
    }

    @Override
    public Plan.Checks prepare(Path root, Path out, World world) throws Exception {
        OneScene scene = new OneScene(root, out, new Plan.Checks(new ArrayList<>(), new ArrayList<>()));
        for (Fixture fixture : fixtures) {
            fixture.prepare(scene);
        }
        return new Plan.Checks(
                scene.checks().eachStep(), scene.checks().atEnd(), observing == null ? null : observing.apply(root));
    }

    private record OneScene(Path root, Path out, Plan.Checks checks) implements Fixture.Scene {
        @Override
        public Fixture.Scene afterEachStep(String name, Invariant invariant) {
            checks.eachStep().add(new Check(name, invariant));
            return this;
        }

        @Override
        public Fixture.Scene atEnd(String name, Invariant invariant) {
            checks.atEnd().add(new Check(name, invariant));
            return this;
        }
    }
}
