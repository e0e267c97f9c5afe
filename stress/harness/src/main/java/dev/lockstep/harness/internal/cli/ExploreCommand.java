package dev.lockstep.harness.internal.cli;

import dev.lockstep.harness.internal.explore.PlanBuilder;
import dev.lockstep.harness.internal.explore.Progress;
import dev.lockstep.harness.internal.explore.Summary;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(name = "explore", description = "Try every order of the actors' file operations that matters.")
final class ExploreCommand extends FileCommand {
    @Mixin
    SearchOptions options = new SearchOptions();

    @Override
    Summary run(PlanBuilder plan, Race race, Progress progress) {
        return options.search(plan, race, progress);
    }

    @Override
    @Nullable
    String schedule() {
        return null;
    }
}
