package dev.lockstep.harness.internal.search;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lockstep.harness.fixtures.FreshSeeds;
import dev.lockstep.harness.internal.run.Event;
import dev.lockstep.harness.internal.search.Machine.Instruction;
import dev.lockstep.harness.internal.search.Machine.Kind;
import dev.lockstep.internal.Shard;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.ShrinkingMode;
import net.jqwik.api.Tag;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.lifecycle.AddLifecycleHook;

/** The reductions against brute force, by whole classes of equivalent schedules, which is finer than by outcomes. */
@AddLifecycleHook(FreshSeeds.class)
class ReductionTest {
    private record Coverage(Set<Object> classes, long schedules, BigInteger orders) {}

    private static Coverage cover(List<List<Instruction>> programs, Machine.Setting setting, Strategy strategy) {
        Set<Object> classes = new HashSet<>();
        long schedules = 0;
        BigInteger orders = BigInteger.ZERO;
        for (; strategy.nextSchedule(); schedules++) {
            classes.add(Machine.run(programs, setting, strategy).equivalenceClass());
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

    @Provide
    Arbitrary<List<List<Instruction>>> tiny() {
        return Arbitraries.oneOf(programs(2, 4), programs(3, 3));
    }

    private static void assertShardsCoverTheSame(
            List<List<Instruction>> programs, Machine.Setting setting, int shards, Supplier<TreeSearch> search) {
        Set<Object> classes = new HashSet<>();
        Set<Long> digests = new HashSet<>();
        for (int index = 1; index <= shards; index++) {
            TreeSearch part = search.get();
            part.divide(Split.of(new Shard(index, shards)));
            classes.addAll(cover(programs, setting, part).classes());
            digests.add(part.split().orElseThrow().digest());
        }
        assertThat(classes)
                .as("the classes of all shards")
                .isEqualTo(cover(programs, setting, search.get()).classes());
        assertThat(digests).as("how the shards have dealt").hasSize(1);
    }

    @Property(tries = 25, seed = "6", shrinking = ShrinkingMode.OFF)
    void theShardsOfASearchMeetItsClassesBetweenThem(
            @ForAll("small") List<List<Instruction>> small,
            @ForAll("longer") List<List<Instruction>> longer,
            @ForAll @IntRange(min = 2, max = 4) int shards,
            @ForAll @IntRange(max = 1) int victims,
            @ForAll boolean lastIsSpawned,
            @ForAll @IntRange(max = 2) int bound) {
        var setting = new Machine.Setting(victims, lastIsSpawned);
        assertShardsCoverTheSame(small, setting, shards, Dpor::new);
        assertShardsCoverTheSame(longer, Machine.Setting.PLAIN, shards, Dpor::new);
        assertShardsCoverTheSame(longer, setting, shards, () -> new BoundedDpor(bound));
    }

    /** Runs some schedules ahead each time, as other jobs do. */
    private static List<Object> withRehearsals(
            List<List<Instruction>> programs, Machine.Setting setting, TreeSearch search, int ahead) {
        Map<Long, Map.Entry<Rehearsal, Machine>> ready = new HashMap<>();
        List<Object> schedules = new ArrayList<>();
        while (search.nextSchedule()) {
            var rehearsed = ready.remove(search.place());
            Prospect prospect = Prospect.after(search);
            for (int job = 0; job < ahead; job++) {
                Rehearsal next =
                        prospect.next(place -> !ready.containsKey(place)).orElse(null);
                if (next != null) {
                    ready.put(next.place(), Map.entry(next, Machine.run(programs, setting, next)));
                    prospect = job == 0 ? next.further() : prospect;
                }
            }
            Machine ran = rehearsed != null && rehearsed.getKey().standsInFor(search)
                    ? rehearsed.getValue()
                    : Machine.run(programs, setting, search);
            schedules.add(ran.events.stream().map(Event::choice).toList());
        }
        return schedules;
    }

    @Property(tries = 25, seed = "7", shrinking = ShrinkingMode.OFF)
    void schedulesThatAreRunAheadLeaveTheSearchAsItIs(
            @ForAll("small") List<List<Instruction>> programs,
            @ForAll @IntRange(max = 1) int victims,
            @ForAll @IntRange(max = 2) int bound) {
        var setting = new Machine.Setting(victims, false);
        for (Supplier<TreeSearch> search : List.<Supplier<TreeSearch>>of(Dpor::new, () -> new BoundedDpor(bound))) {
            assertThat(withRehearsals(programs, setting, search.get(), 2))
                    .as("the schedules with rehearsals")
                    .isEqualTo(withRehearsals(programs, setting, search.get(), 0));
        }
    }

    @Example
    void eachOfFourShardsRunsLessThanAThirdOfALargeSearch() {
        List<Instruction> writes = Collections.nCopies(7, new Instruction(Kind.WRITE, 0));
        for (int index = 1; index <= 4; index++) {
            TreeSearch part = new Dpor();
            part.divide(Split.of(new Shard(index, 4)));

            assertThat(cover(List.of(writes, writes), Machine.Setting.PLAIN, part)
                            .schedules())
                    .isLessThan(3432 / 3);
        }
    }

    private static void assertReductionIsExact(List<List<Instruction>> programs, Machine.Setting setting) {
        Coverage all = cover(programs, setting, new BruteForce(Integer.MAX_VALUE));
        Coverage reduced = cover(programs, setting, new Dpor());

        assertThat(reduced.classes()).as("the classes of the reduction").isEqualTo(all.classes());
        assertThat(reduced.orders()).as("the orders that it stands for").isEqualTo(all.schedules());
    }

    private static void assertBoundedReductionIsExact(
            List<List<Instruction>> programs, Machine.Setting setting, int bound) {
        Coverage all = cover(programs, setting, new BruteForce(bound));
        Coverage reduced = cover(programs, setting, new BoundedDpor(bound));

        assertThat(reduced.classes()).as("the classes of the bounded reduction").isEqualTo(all.classes());
        assertThat(reduced.schedules()).isLessThanOrEqualTo(all.schedules());
    }

    @Property(tries = 40, seed = "1")
    void theReductionMeetsEveryClassAndStandsForExactlyTheBruteForceSchedules(
            @ForAll("small") List<List<Instruction>> programs) {
        assertReductionIsExact(programs, Machine.Setting.PLAIN);
    }

    @Property(tries = 40, seed = "2")
    void theBoundedReductionMeetsExactlyTheClassesOfBoundedBruteForce(
            @ForAll("longer") List<List<Instruction>> programs, @ForAll @IntRange(max = 2) int bound) {
        assertBoundedReductionIsExact(programs, Machine.Setting.PLAIN, bound);
    }

    @Property(tries = 60, seed = "4", shrinking = ShrinkingMode.OFF)
    void bothHoldWithFaultsInTheTreeAndATaskThatAppearsLater(
            @ForAll("tiny") List<List<Instruction>> programs,
            @ForAll @IntRange(max = 2) int victims,
            @ForAll boolean lastIsSpawned,
            @ForAll @IntRange(max = 2) int bound) {
        assertReductionIsExact(programs, new Machine.Setting(victims, lastIsSpawned));
        assertBoundedReductionIsExact(programs, new Machine.Setting(victims, lastIsSpawned), bound);
    }

    @Property(tries = 150, seed = "3")
    @Tag("stress")
    void bothHoldOnManyMorePrograms(
            @ForAll("small") List<List<Instruction>> small,
            @ForAll("longer") List<List<Instruction>> longer,
            @ForAll("tiny") List<List<Instruction>> tiny,
            @ForAll @IntRange(max = 3) int bound) {
        assertReductionIsExact(small, Machine.Setting.PLAIN);
        assertBoundedReductionIsExact(longer, Machine.Setting.PLAIN, bound);
        bothHoldWithFaultsInTheTreeAndATaskThatAppearsLater(tiny, 1 + bound % 2, bound > 1, bound);
    }

    /** Names each step by its task and its place among that task's steps. */
    private static List<List<Integer>> stepsOf(Machine machine) {
        int[] taken = new int[4];
        return machine.events.stream()
                .map(event -> List.of(event.task(), taken[event.task()]++))
                .toList();
    }

    @Property(tries = 40, seed = "8", shrinking = ShrinkingMode.OFF)
    void twoStepsHaveLeewayJustIfBruteForceSwapsThemWithinTheBound(
            @ForAll("small") List<List<Instruction>> programs,
            @ForAll @IntRange(max = 1) int victims,
            @ForAll boolean lastIsSpawned,
            @ForAll @IntRange(max = 2) int bound) {
        Map<Object, List<Machine>> classes = new HashMap<>();
        for (Strategy all = new BruteForce(bound); all.nextSchedule(); ) {
            Machine ran = Machine.run(programs, new Machine.Setting(victims, lastIsSpawned), all);
            classes.computeIfAbsent(ran.equivalenceClass(), unused -> new ArrayList<>())
                    .add(ran);
        }
        for (List<Machine> equivalent : classes.values()) {
            List<List<List<Integer>>> orders =
                    equivalent.stream().map(ReductionTest::stepsOf).toList();
            Causality causality = Causality.of(equivalent.get(0).events);
            var leeway = new Leeway(causality, bound);
            for (int later = 0; later < causality.size(); later++) {
                for (int earlier = 0; earlier < later; earlier++) {
                    List<Integer> first = orders.get(0).get(earlier);
                    List<Integer> second = orders.get(0).get(later);
                    assertThat(!causality.precedes(earlier, later) && leeway.canSwap(earlier, later))
                            .as("the leeway of two steps")
                            .isEqualTo(orders.stream().anyMatch(order -> order.indexOf(second) < order.indexOf(first)));
                }
            }
        }
    }

    @Property(tries = 40, seed = "5")
    void theReorderingsOfAScheduleAreJustTheOrdersOfItsClass(@ForAll("tiny") List<List<Instruction>> programs) {
        Dpor search = new Dpor();
        search.nextSchedule();
        Causality schedule = Causality.of(Machine.run(programs, Machine.Setting.PLAIN, search).events);
        Reorderings reorderings = new Reorderings(schedule);

        List<List<Integer>> orders =
                reorderings.ordersOf(IntStream.range(0, schedule.size()).boxed().toList(), Integer.MAX_VALUE);

        assertThat(orders)
                .doesNotHaveDuplicates()
                .hasSize(search.ordersCovered().intValueExact());
        assertThat(orders).contains(reorderings.shuffled(new Random(1)));
        for (int task = 0; task < programs.size(); task++) {
            List<Integer> favoured = reorderings.favouring(task);
            assertThat(orders).contains(favoured);
            for (int own = 0; own < schedule.size(); own++) {
                for (int other = 0; other < schedule.size() && schedule.task(own) == task; other++) {
                    assertThat(favoured.indexOf(other) <= favoured.indexOf(own))
                            .isEqualTo(schedule.precedes(other, own));
                }
            }
        }
    }

    @Example
    void aTurnThatAFaultChangesIsTriedAfterAnotherTaskToo() {
        List<Instruction> victim = List.of(new Instruction(Kind.LOCAL, 0), new Instruction(Kind.CLAIM, 0));

        assertBoundedReductionIsExact(
                List.of(victim, List.of(new Instruction(Kind.READ, Machine.CLEAN_UP))),
                new Machine.Setting(1, false),
                0);
    }

    @Example
    void longActorsThatShareLittleNeedFewSchedulesUnderABound() {
        List<Instruction> program = new ArrayList<>(Collections.nCopies(60, new Instruction(Kind.LOCAL, 0)));
        program.set(30, new Instruction(Kind.WRITE, 0));

        Coverage reduced = cover(List.of(program, program, program), Machine.Setting.PLAIN, new BoundedDpor(2));

        assertThat(reduced.classes()).hasSize(6);
        assertThat(reduced.schedules()).isLessThan(60);
    }
}
