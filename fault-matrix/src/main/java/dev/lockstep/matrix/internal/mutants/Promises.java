package dev.lockstep.matrix.internal.mutants;

import com.sun.source.tree.ExpressionTree;
import com.sun.source.tree.IdentifierTree;
import com.sun.source.tree.MemberSelectTree;
import com.sun.source.tree.NewArrayTree;
import com.sun.source.tree.Tree;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import javax.lang.model.element.Element;
import javax.lang.model.element.ElementKind;

/** Drops a sync, or an option by which a file operation promises more than it otherwise would. */
final class Promises {
    private static final String OPEN = "java.nio.file.StandardOpenOption.";
    private static final String REPLACE = "java.nio.file.StandardCopyOption.REPLACE_EXISTING";

    private Promises() {}

    static void propose(Site site, Consumer<Mutant.Change> changes) {
        site.call().ifPresent(call -> ofCall(site, call, changes));
        Tree tree = site.tree();
        if (tree instanceof IdentifierTree || tree instanceof MemberSelectTree) {
            Element constant = site.source().element(tree);
            if (constant != null
                    && constant.getKind() == ElementKind.ENUM_CONSTANT
                    && Call.isA(constant.asType(), "java.nio.file.OpenOption", "java.nio.file.CopyOption")) {
                ofOption(site, constant.getSimpleName().toString(), changes);
            }
        }
    }

    private static void ofCall(Site site, Call call, Consumer<Mutant.Change> changes) {
        Source source = site.source();
        String quote = source.quote(call.tree());
        if (site.effects().isSync(call) && !site.withoutTheCall().isEmpty()) {
            changes.accept(site.change("Drop the sync " + quote, site.withoutTheCall(), ""));
        } else if (call.isOf("java.io.RandomAccessFile")
                && call.arguments().toString().matches("(?s).*\"rw[sd]\"")) {
            changes.accept(site.change(
                    "Drop the sync from " + quote,
                    source.replace(call.arguments().get(1), "\"rw\"")));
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

    private static void ofOption(Site site, String option, Consumer<Mutant.Change> changes) {
        Tree list = site.parent().tree();
        List<? extends ExpressionTree> options = list instanceof NewArrayTree array && array.getInitializers() != null
                ? array.getInitializers()
                : site.parent().call().map(Call::arguments).orElse(List.of());
        int at = options.indexOf(site.tree());
        if (at < 0 || !option.matches("ATOMIC_MOVE|CREATE_NEW|NOFOLLOW_LINKS|D?SYNC")) {
            return;
        }
        // With no substitute the call would fail where the file exists, or where it does not, and any test would see
        // that.
        String substitute = option.equals("ATOMIC_MOVE") ? REPLACE : option.equals("CREATE_NEW") ? OPEN + "CREATE" : "";
        Source source = site.source();
        Splice removal = options.size() == 1
                ? source.replace(site.tree(), "")
                : at == 0
                        ? new Splice(source.start(site.tree()), source.start(options.get(1)), "")
                        : new Splice(source.end(options.get(at - 1)), source.end(site.tree()), "");
        boolean hasSubstitute = options.stream()
                .anyMatch(other -> substitute.endsWith("." + other.toString().replaceFirst(".*\\.", "")));
        List<List<Splice>> spellings = substitute.isEmpty() || hasSubstitute
                ? List.of(List.of(removal))
                : List.of(List.of(source.replace(site.tree(), substitute)));
        changes.accept(site.change("Drop " + option + " from " + source.quote(list), spellings, ""));
    }
}
