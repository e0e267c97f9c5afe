package dev.lockstep.matrix.internal.jvm;

import dev.lockstep.matrix.internal.trial.Outcome;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.engine.support.descriptor.MethodSource;
import org.junit.platform.launcher.TestPlan;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;

/** Finds the test methods of the classes that Maven would take for tests. It runs in a runner. */
final class TestListing {
    private static final Pattern TEST_CLASS =
            Pattern.compile("(Test[^$]*|[^$]*(Tests?|TestCase|IT|Properties))\\.class");

    private TestListing() {}

    static Outcome of(List<String> directories) throws IOException {
        Set<String> names = new TreeSet<>();
        for (String directory : directories) {
            Path top = Path.of(directory);
            try (Stream<Path> files = Files.walk(top)) {
                files.filter(file -> TEST_CLASS
                                .matcher(String.valueOf(file.getFileName()))
                                .matches())
                        .map(file -> top.relativize(file).toString().replace(File.separatorChar, '.'))
                        .forEach(name -> names.add(name.replaceFirst("\\.class$", "")));
            }
        }
        TestPlan plan = LauncherFactory.create()
                .discover(LauncherDiscoveryRequestBuilder.request()
                        .selectors(names.stream()
                                .map(DiscoverySelectors::selectClass)
                                .toList())
                        .configurationParameter("jqwik.database", "")
                        .build());
        return new Outcome(
                Outcome.Kind.PASSED,
                plan.getRoots().stream()
                        .flatMap(engine -> plan.getDescendants(engine).stream())
                        .flatMap(test -> test.getSource().stream())
                        .filter(MethodSource.class::isInstance)
                        .map(MethodSource.class::cast)
                        .map(method -> method.getClassName() + "#" + method.getMethodName())
                        .distinct()
                        .sorted()
                        .collect(Collectors.joining("\n")));
    }
}
