package dev.lockstep.harness.internal.explore;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.lockstep.harness.internal.driver.Dialect;
import dev.lockstep.harness.internal.driver.Guard;
import dev.lockstep.harness.internal.trace.Schedule;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SeenGuardsTest {
    @ParameterizedTest
    @CsvSource({
        "db-journal db-journal, db-journal",
        "part1/lock part1/lock, part1/lock",
        "tmp.4711 tmp.4712, tmp.*",
        "sha256.lock sha256.lock, sha256.lock",
        "d/tmpAbc.x d/tmpZq.x d/tmpAq.x, d/tmp*.x",
        "a7/lock b7/lock, */lock"
    })
    void whatDiffersBetweenRunsBecomesAStar(String paths, String pattern) {
        assertThat(SeenGuards.patternOf(List.of(paths.split(" ")))).isEqualTo(pattern);
    }

    @Test
    void aScheduleHoldsAnyGuard() {
        var guard = new Guard(Guard.Kind.SHARED_FCNTL, "4-", "it's a/é!%+*", List.of("it's a/é!%+ too"));
        String text = new Schedule(Dialect.LATEST.withOff(guard), List.of(), null).toString();

        assertThat(text.strip().split(" ")).hasSize(2).noneMatch(word -> word.contains("'"));
        assertThat(Schedule.parse(text).dialect().off()).isEqualTo(guard);
        assertThatThrownBy(() -> Schedule.parse("@without=fsync:%zz")).hasMessageContaining("@without=fsync:FILE");
        assertThatThrownBy(() -> Schedule.parse("@without=luck:f")).hasMessageContaining("@without=fsync:FILE");
    }
}
