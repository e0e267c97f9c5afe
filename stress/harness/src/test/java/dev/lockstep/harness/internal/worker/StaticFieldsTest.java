package dev.lockstep.harness.internal.worker;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.jna.Native;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import net.bytebuddy.dynamic.ClassFileLocator;
import org.junit.jupiter.api.Test;

class StaticFieldsTest {
    static final class Sample {
        static final String CONSTANT = "fixed";
        static final AtomicInteger NEXT = new AtomicInteger();
        static final Map<String, String> CACHE = new HashMap<>();
        static long count;
        static int phase;
        static int pooled;

        private Sample() {}

        static long next() {
            return count++;
        }

        static void lend() {
            pooled--;
        }

        static void takeBack() {
            pooled++;
        }

        static void start() {
            phase = 1;
        }
    }

    private static StaticFields of(Origin origin) {
        return StaticFields.of(ClassFileLocator.ForClassLoader.read(Sample.class), origin);
    }

    @Test
    void allThatCanChangeInAProgramIsWatched() {
        assertThat(of(Origin.PROGRAM).watched).containsOnly("NEXT", "CACHE", "count", "phase", "pooled");
    }

    @Test
    void theCountersOfALibraryAreWatched() {
        assertThat(of(Origin.LIBRARY).watched).as("a library's watched fields").containsOnly("NEXT", "count");
    }

    @Test
    void aClassIsToldByWhereItCameFrom() {
        assertThat(Origin.of(Sample.class)).isEqualTo(Origin.PROGRAM);
        assertThat(Origin.of(Test.class)).isEqualTo(Origin.LIBRARY);
        assertThat(Origin.of(Native.class)).isEqualTo(Origin.SHARED);
        assertThat(Origin.of(Origin.class)).isEqualTo(Origin.SHARED);
    }
}
