package dev.lockstep.matrix.internal.jvm;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.platform.launcher.Launcher;

class LauncherTest {
    @Test
    void theBundledLauncherHasTheVersionThatTheMatrixTakesItFor() {
        assertThat(Launcher.class.getPackage().getImplementationVersion()).startsWith(BuildTools.BUNDLED_PLATFORM);
    }

    /** Gradle takes the highest version that anything asks for, and launcher 6 breaks every test of JUnit 5. */
    @Test
    void noPartOfJunitIsPassedOnToAProjectThatDependsOnTheMatrix() throws IOException {
        assertThat(Files.readString(Path.of("pom.xml")).split("<dependency>|</dependencies>"))
                .filteredOn(dependency -> dependency.strip().startsWith("<groupId>org.junit"))
                .isNotEmpty()
                .allMatch(dependency -> dependency.matches("(?s).*(<optional>true|<scope>(provided|test)).*"));
    }
}
