package dev.lockstep.harness.internal.search;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lockstep.harness.internal.search.Machine.Instruction;
import dev.lockstep.harness.internal.search.Machine.Kind;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.Tag;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;

/** The reductions against brute force, by whole classes of equivalent schedules, which is finer than by outcomes. */
class ReductionTest {
    private record Coverage(Set<Object> classes, long schedules, BigInteger orders) {}

    private static Coverage cover(List<List<Instruction>> programs, Strategy strategy) {
        Set<Object> classes = new HashSet<>();
        long schedules = 0;
        BigInteger orders = BigInteger.ZERO;
        for (; strategy.nextSchedule(); schedules++) {
            classes.add(Machine.run(programs, strategy));
            orders = orders.add(strategy instanceof Dpor dpor ? dpor.ordersCovered() : BigInteger.ONE);
        }
        return new Coverage(classes, schedules, orders);
    }

    private static Arbitrary<List<List<Instruction>>> programs(int actors, int longest) {
        Arbitrary<Instruction> any = Combinators.combine(Arbitraries.of(Kind.class), Arbitraries.of(0, 1, 2))
                .as(Instruction::new);
        Arbitrary<List<Instruction>> locked = Combinators.combine(
                        Arbitraries.of(0, 1), any.list().ofMaxSize(1))
                .as((lock, body) -> Stream.of(
                                List.of(new Instruction(Kind.LOCK, lock)),
                                body,
                                List.of(new Instruction(Kind.UNLOCK, lock)))
                        .flatMap(List::stream)
                        .toList());
        Arbitrary<List<Instruction>> single = any.map(List::of);
        return Arbitraries.oneOf(single, single, single, locked)
                .list()
                .ofMinSize((longest + 1) / 2)
                .ofMaxSize(longest)
                .map(parts ->
                        parts.stream().flatMap(List::stream).limit(longest).toList())
                .list()
                .ofSize(actors);
    }

    @Provide
    Arbitrary<List<List<Instruction>>> small() {
        return Arbitraries.oneOf(programs(2, 6), programs(3, 3), programs(4, 2));
    }

    @Provide
    Arbitrary<List<List<Instruction>>> longer() {
        return Arbitraries.oneOf(programs(2, 10), programs(3, 6), programs(4, 3));
    }

    @Property(tries = 40, seed = "1")
    void theReductionMeetsEveryClassAndStandsForExactlyTheBruteForceSchedules(
            @ForAll("small") List<List<Instruction>> programs) {
        Coverage all = cover(programs, new BruteForce(programs.size(), Integer.MAX_VALUE));
        Coverage reduced = cover(programs, new Dpor(programs.size()));

        assertThat(reduced.classes()).isEqualTo(all.classes());
        assertThat(reduced.orders()).isEqualTo(all.schedules());
    }

    @Property(tries = 40, seed = "2")
    void theBoundedReductionMeetsExactlyTheClassesOfBoundedBruteForce(
            @ForAll("longer") List<List<Instruction>> programs, @ForAll @IntRange(max = 2) int bound) {
        Coverage all = cover(programs, new BruteForce(programs.size(), bound));
        Coverage reduced = cover(programs, new BoundedDpor(programs.size(), bound));

        assertThat(reduced.classes()).isEqualTo(all.classes());
        assertThat(reduced.schedules()).isLessThanOrEqualTo(all.schedules());
    }

    @Property(tries = 150, seed = "3")
    @Tag("stress")
    void bothHoldOnManyMorePrograms(
            @ForAll("small") List<List<Instruction>> small,
            @ForAll("longer") List<List<Instruction>> longer,
            @ForAll @IntRange(max = 3) int bound) {
        theReductionMeetsEveryClassAndStandsForExactlyTheBruteForceSchedules(small);
        theBoundedReductionMeetsExactlyTheClassesOfBoundedBruteForce(longer, bound);
    }

    @Test
    void longActorsThatShareLittleNeedFewSchedulesUnderABound() {
        List<Instruction> program = new ArrayList<>(Collections.nCopies(60, new Instruction(Kind.LOCAL, 0)));
        program.set(30, new Instruction(Kind.WRITE, 0));

        Coverage reduced = cover(List.of(program, program, program), new BoundedDpor(3, 2));

        assertThat(reduced.classes()).hasSize(6);
        assertThat(reduced.schedules()).isLessThan(60);
    }
}
