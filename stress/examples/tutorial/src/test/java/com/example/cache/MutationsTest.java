package com.example.cache;

import dev.lockstep.matrix.FaultMatrix;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

class MutationsTest {
    @TestFactory
    Stream<DynamicTest> everyMutationIsKilled() {
        return FaultMatrix.tests(Path.of("fault-matrix.toml"));
    }
}
