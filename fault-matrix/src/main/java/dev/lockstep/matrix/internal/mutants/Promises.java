package dev.lockstep.matrix.internal.mutants;

import com.sun.source.tree.LiteralTree;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/** Drops a sync, or a call by which a file is made only if it is new. */
final class Promises {
    private static final String OPEN = "java.nio.file.StandardOpenOption.";

    private Promises() {}

    static void propose(Site site, Consumer<Mutant.Change> changes) {
        site.call().ifPresent(call -> ofCall(site, call, changes));
        if (site.tree() instanceof LiteralTree mode
                && String.valueOf(mode.getValue()).matches("rw[sd]")
                && site.source().text().contains("RandomAccessFile")) {
            changes.accept(site.change(
                    "Drop the sync from " + site.source().quote(site.parent().tree()),
                    site.source().replace(mode, "\"rw\"")));
        }
    }

    private static void ofCall(Site site, Call call, Consumer<Mutant.Change> changes) {
        Source source = site.source();
        String quote = source.quote(call.tree());
        if (site.effects().isSync(call) && !site.withoutTheCall().isEmpty()) {
            changes.accept(site.change("Drop the sync " + quote, site.withoutTheCall(), ""));
        } else if (call.isOf("java.io.File")
                && call.name().equals("createNewFile")
                && call.receiver().isPresent()
                && site.withoutTheCall().isEmpty()) {
            changes.accept(site.change(
                    "Let " + quote + " succeed if the file exists",
                    source.replace(call.tree(), "(" + source.text(call.tree()) + " || true)")));
        } else if (call.isOf(ForeignCalls.FILES)
                && call.name().equals("createFile")
                && !site.withoutTheCall().isEmpty()) {
            List<String> arguments =
                    call.arguments().stream().map(source::text).collect(Collectors.toCollection(ArrayList::new));
            arguments.add(1, "java.util.Set.of(" + OPEN + "CREATE, " + OPEN + "WRITE)");
            changes.accept(site.change(
                    "Let " + quote + " succeed if the file exists",
                    source.replace(
                            call.tree(),
                            ForeignCalls.FILES + ".newByteChannel(" + String.join(", ", arguments) + ").close()")));
        }
    }
}
