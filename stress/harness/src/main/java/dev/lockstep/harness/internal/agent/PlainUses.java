package dev.lockstep.harness.internal.agent;

import dev.lockstep.harness.internal.driver.Outside.Access;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.regex.Pattern;

/** What one program uses outside the root, with no step. */
public final class PlainUses {
    /** Devices and the kernel's own files hold nothing for another actor. */
    private static final Pattern NO_DATA = Pattern.compile("/dev(?!/shm/)(/.*)?|/(proc|sys)(/.*)?", Pattern.DOTALL);

    private final Consumer<Use> listener;
    private final Set<Use> reported = ConcurrentHashMap.newKeySet();
    private final Set<Object> files = ConcurrentHashMap.newKeySet();

    /** A use of an absolute path with no links in it. */
    public record Use(String name, Access access) {}

    PlainUses(Consumer<Use> listener) {
        this.listener = listener;
    }

    void took(Routes.Route route, Access access) {
        for (Path link : route.links()) {
            report(new Use(link.toString(), Access.LOOK));
        }
        report(new Use(route.end().toString(), access));
        if (route.file() != null) {
            files.add(route.file());
        }
    }

    private void report(Use use) {
        if (reported.add(use) && !NO_DATA.matcher(use.name()).matches()) {
            listener.accept(use);
        }
    }

    /** Whether one of those files is in the root by now, and still open or mapped. No hook sees its further uses. */
    boolean holdsAFileIn(Path root) {
        if (files.isEmpty()) {
            return false;
        }
        try (DirectoryStream<Path> descriptors = Files.newDirectoryStream(Path.of("/proc/self/fd"))) {
            for (Path descriptor : descriptors) {
                if (isOneIn(root, descriptor)) {
                    return true;
                }
            }
            return new String(Files.readAllBytes(Path.of("/proc/self/maps")), StandardCharsets.UTF_8)
                    .contains(root + "/");
        } catch (IOException cannotTell) {
            return true;
        }
    }

    private boolean isOneIn(Path root, Path descriptor) {
        try {
            BasicFileAttributes file = Files.readAttributes(descriptor, BasicFileAttributes.class);
            return files.contains(file.fileKey()) && Routes.holds(root, file);
        } catch (IOException closedMeanwhile) {
            return false;
        }
    }
}
