package dev.lockstep.matrix.internal.mutants;

import static java.util.Objects.requireNonNull;

import com.sun.source.tree.ExpressionStatementTree;
import com.sun.source.tree.ExpressionTree;
import com.sun.source.tree.MemberReferenceTree;
import com.sun.source.tree.MemberSelectTree;
import com.sun.source.tree.MethodTree;
import com.sun.source.tree.SynchronizedTree;
import com.sun.source.tree.Tree;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javax.lang.model.element.ElementKind;
import javax.lang.model.element.Modifier;
import javax.lang.model.type.TypeKind;

/** Drops a monitor, a lock or a semaphore that is held around file operations, or makes a write lock a read lock. */
final class ThreadLocks {
    private static final String[] TYPES = {
        "java.util.concurrent.locks.Lock", "java.util.concurrent.locks.StampedLock", "java.util.concurrent.Semaphore"
    };
    private static final Pattern TAKES =
            Pattern.compile("(?i)(try)?((read|write)?lock|acquire)(Interruptibly|Uninterruptibly)?");
    private static final Pattern RELEASES = Pattern.compile("unlock(Read|Write)?|release");
    private static final Pattern KEYWORD = Pattern.compile("\\bsynchronized\\s*");

    /** What a wait or a signal out of sight throws once the lock is gone. */
    static final String NOT_HELD = "IllegalMonitorStateException";

    private ThreadLocks() {}

    static boolean takes(Call call) {
        return call.isOf(TYPES) && TAKES.matcher(call.name()).matches();
    }

    static boolean releases(Call call) {
        return call.isOf(TYPES) && RELEASES.matcher(call.name()).matches();
    }

    /** A wait or a signal, which throws without its lock. */
    static boolean needsTheLock(Call call) {
        return call.isOf("java.util.concurrent.locks.Condition")
                || (call.name().matches("wait|notify(All)?")
                        && call.owner().toString().equals("java.lang.Object"));
    }

    static void propose(Site site, Consumer<Mutant.Change> changes) {
        Source source = site.source();
        if (site.tree() instanceof SynchronizedTree block && guardsFiles(site.child(block.getBlock()))) {
            dropMonitor(
                    site,
                    "Drop `synchronized` on " + source.quote(block.getExpression()),
                    new Splice(source.start(block), source.start(block.getBlock()), ""),
                    changes);
        } else if (site.tree() instanceof MethodTree method && method.getBody() != null) {
            Site body = site.child(method.getBody());
            if (method.getModifiers().getFlags().contains(Modifier.SYNCHRONIZED) && guardsFiles(body)) {
                String others =
                        KEYWORD.matcher(source.text(method.getModifiers())).replaceFirst("");
                dropMonitor(body, "Drop `synchronized`", source.replace(method.getModifiers(), others), changes);
            }
            usesByLock(body).forEach((lock, uses) -> ofUses(body, lock, uses, changes));
        } else if (site.call()
                        .filter(call -> call.name().equals("writeLock")
                                && call.isOf("java.util.concurrent.locks.ReadWriteLock"))
                        .isPresent()
                && !(site.parent().tree() instanceof MemberSelectTree)
                && touchesFiles(site.topType())) {
            changes.accept(site.change("Share the lock " + source.quote(site.tree()), asReadLock(source, site.tree())));
        }
    }

    private static boolean touchesFiles(Site site) {
        return !site.effectsOf(site.tree()).isEmpty();
    }

    /** In a class that touches files, a callback or a stream may lead to them too. */
    private static boolean guardsFiles(Site body) {
        return touchesFiles(body)
                || (Call.under(body.source(), body.tree())
                                .anyMatch(call ->
                                        call.isOf("java.io.Writer", "java.io.OutputStream") || callsAParameter(call))
                        && touchesFiles(body.topType()));
    }

    private static boolean callsAParameter(Call call) {
        return call.target().getModifiers().contains(Modifier.ABSTRACT)
                && call.name().matches("run|call|get|apply|accept|execute|(get|apply)As.*")
                && call.receiver()
                        .map(call.source()::element)
                        .filter(receiver -> receiver.getKind() == ElementKind.PARAMETER)
                        .isPresent();
    }

    private static void dropMonitor(Site scope, String edit, Splice dropping, Consumer<Mutant.Change> changes) {
        Source source = scope.source();
        keepingWaits(
                        scope,
                        (wait, text) -> "synchronized ("
                                + wait.receiver().map(source::text).orElse("this") + ") { " + text + " }")
                .ifPresent(splices -> changes.accept(scope.change(
                        edit,
                        List.of(Stream.concat(Stream.of(dropping), splices.stream())
                                .toList()),
                        NOT_HELD)));
    }

    /** Takes the lock around each wait and signal alone. Is empty if one is out of reach, and the mutant could only throw. */
    private static Optional<List<Splice>> keepingWaits(Site scope, BiFunction<Call, String, String> locked) {
        List<Splice> splices = new ArrayList<>();
        for (Site site : scope.all()) {
            Optional<Call> call = site.call().filter(each -> scope.effects().leadsTo(each, ThreadLocks::needsTheLock));
            if (call.isPresent()) {
                if (!needsTheLock(call.get()) || !(site.parent().tree() instanceof ExpressionStatementTree statement)) {
                    return Optional.empty();
                }
                splices.add(scope.source()
                        .replace(
                                statement,
                                locked.apply(call.get(), scope.source().text(statement))));
            }
        }
        return Optional.of(splices);
    }

    private static Map<String, List<Site>> usesByLock(Site scope) {
        return scope.all().stream()
                .filter(each -> each.call()
                        .filter(call -> call.receiver().isPresent() && (takes(call) || releases(call)))
                        .isPresent())
                .collect(Collectors.groupingBy(
                        each -> scope.source().text(receiver(each)).replaceFirst("^this\\.", ""),
                        LinkedHashMap::new,
                        Collectors.toList()));
    }

    /** A method's locks and unlocks of one lock change together. If it leaves the unlock to another, those of the whole class do. */
    private static void ofUses(Site body, String lock, List<Site> own, Consumer<Mutant.Change> changes) {
        boolean isBalanced = own.stream().anyMatch(use -> releases(use.call().orElseThrow()));
        if (own.stream().noneMatch(use -> takes(use.call().orElseThrow()))
                || !(isBalanced ? guardsFiles(body) : touchesFiles(body.topType()))) {
            return;
        }
        Source source = body.source();
        Site scope = isBalanced ? body : body.topType();
        List<Site> uses = requireNonNull(usesByLock(scope).get(lock));
        Optional<List<Splice>> waits = keepingWaits(
                scope,
                (wait, text) -> "{ " + lock + ".lock(); try { " + text + " } finally { " + lock + ".unlock(); } }");
        if (waits.isEmpty()) {
            return;
        }
        List<List<Splice>> spellings = IntStream.range(0, 2)
                .mapToObj(way -> Stream.concat(uses.stream().map(use -> dropped(use, way)), waits.get().stream())
                        .toList())
                .toList();
        // Other methods' uses change too, and their tests would not reach this one.
        Optional<Probe> probe = isBalanced ? Probe.onStatement(source, body.path()) : Optional.empty();
        String quote = source.quote(receiver(own.get(0)));
        changes.accept(new Mutant.Change("Drop the lock " + quote, spellings, probe, NOT_HELD));
        if (waits.get().isEmpty()
                && uses.stream().anyMatch(use -> source.text(use.tree()).contains("writeLock("))) {
            changes.accept(new Mutant.Change(
                    "Share the lock " + quote,
                    List.of(uses.stream()
                            .map(use -> asReadLock(source, use.tree()))
                            .toList()),
                    probe,
                    NOT_HELD));
        }
    }

    private static Splice dropped(Site use, int way) {
        Source source = use.source();
        List<List<Splice>> ways = use.withoutTheCall();
        if (!ways.isEmpty()) {
            return ways.get(use.tree() instanceof MemberReferenceTree ? 0 : Math.min(way, ways.size() - 1))
                    .get(0);
        }
        boolean isStamp = use.call().orElseThrow().target().getReturnType().getKind() == TypeKind.LONG;
        return source.replace(use.tree(), isStamp ? "1L" : "(true || " + source.text(use.tree()) + ")");
    }

    private static Splice asReadLock(Source source, Tree use) {
        return source.replace(
                use, source.text(use).replace("writeLock(", "readLock(").replace("unlockWrite(", "unlockRead("));
    }

    private static ExpressionTree receiver(Site use) {
        return use.call().flatMap(Call::receiver).orElseThrow();
    }
}
