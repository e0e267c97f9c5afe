package dev.lockstep.harness.internal.explore;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lockstep.harness.internal.driver.Dialect;
import dev.lockstep.internal.Shard;
import org.junit.jupiter.api.Test;

class ShareTest {
    private static final Lens LENS = Lens.plain(Dialect.LATEST);

    private final Share share = new Share(new Shard(1, 2));

    @Test
    void aFinerLensAmongTheCommonSchedulesLeavesTheSearchDivided() {
        share.common();
        share.common();

        assertThat(share.endOwnPart(share.beginOwnPart().orElseThrow(), LENS)).isTrue();
        assertThat(share.common()).isPresent();
        assertThat(share.bound()).isPresent();
    }

    @Test
    void aShardThatGivesItsOwnPartUpSearchesTheWholeTree() {
        share.common();
        share.beginOwnPart();

        assertThat(share.common()).as("the split after a finer lens").isEmpty();
        assertThat(share.beginOwnPart()).isEmpty();
        assertThat(share.bound()).isEmpty();
    }

    @Test
    void soDoesOneThatStartsAgainAfterIt() {
        share.endOwnPart(share.beginOwnPart().orElseThrow(), LENS.withThreshold(1));
        share.restart();

        assertThat(share.bound()).isEmpty();
    }
}
