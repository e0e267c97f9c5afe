package dev.lockstep.harness.internal.ptrace.kernel;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SeccompFilterTest {
    private static final int NUMBERS = 600;
    private static final int TRACE = 0x7ff00000;

    /** Runs the filter on a 64-bit call whose arguments are all zero. */
    private static boolean stops(List<Long> filter, int number) {
        int value = 0;
        for (int at = 0; ; at++) {
            long instruction = filter.get(at);
            int operand = (int) (instruction >>> 32);
            int code = (int) instruction & 0xffff;
            if (code == 0x06) {
                return operand == TRACE;
            } else if (code == 0x20) {
                value = operand == 0 ? number : operand == 4 ? 0xc000003e : 0;
            } else {
                boolean holds =
                        code == 0x15 ? value == operand : code == 0x35 ? value >= operand : (value & operand) != 0;
                at += (int) (instruction >>> (holds ? 16 : 24)) & 0xff;
            }
        }
    }

    @Test
    void anActorStopsAtEveryCallThatIsNotKnownToBeHarmless() {
        assertThat(IntStream.range(0, NUMBERS).filter(number -> !stops(SeccompFilter.ACTOR, number)))
                .containsExactlyElementsOf(
                        HarmlessCalls.reachingNoOtherTask().stream().boxed().toList());
    }

    @Test
    void aListOfCallsStopsAtThoseAlone() {
        List<Long> filter = SeccompFilter.stoppingAt(List.of(Syscall.READ, Syscall.STAT, Syscall.FSTAT, Syscall.STATX));

        assertThat(IntStream.range(0, NUMBERS).filter(number -> stops(filter, number)))
                .containsExactly(0, 4, 5, 332);
    }

    /** A signal with a value, and the newer calls on a futex. */
    @ParameterizedTest
    @ValueSource(ints = {297, 454, 456})
    void anActorStopsAtAHarmlessCallThatCanWakeAnotherProcess(int number) {
        assertThat(stops(SeccompFilter.ACTOR, number)).isTrue();
    }
}
