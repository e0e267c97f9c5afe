package dev.lockstep.matrix.internal.mutants;

import java.util.Optional;
import java.util.regex.Pattern;
import javax.lang.model.element.ElementKind;
import javax.lang.model.element.Modifier;

/** What a call does to files, when there is no body to read: the JDK's by their types, and others' by their names. */
final class ForeignCalls {
    static final String FILE_LOCK = "java.nio.channels.FileLock";
    static final String FILES = "java.nio.file.Files";

    private static final String[] FILE_TYPES = {
        FILES,
        "java.io.File",
        "java.io.RandomAccessFile",
        "java.io.FileDescriptor",
        "java.io.FileInputStream",
        "java.io.FileOutputStream",
        "java.io.FileReader",
        "java.io.FileWriter",
        "java.nio.MappedByteBuffer",
        "java.nio.channels.SeekableByteChannel",
        "java.nio.channels.AsynchronousFileChannel",
        "java.nio.file.SecureDirectoryStream",
        "java.nio.file.attribute.BasicFileAttributes"
    };
    private static final String[] STREAMS = {"java.io.OutputStream", "java.io.Writer"};
    private static final String[] PLACES = {"java.nio.file.Path", "java.io.File", "java.nio.channels.FileChannel"};

    private static final Pattern SYNCS = Pattern.compile("force|(f|fdata|m)?sync([A-Z].*)?|[fF]lushFileBuffers");
    private static final Pattern LOCKS = Pattern.compile(
            "(?i)(try|acquire|obtain|take|f)?_?(exclusive|shared|write|read)?lock(f|file|fileex|interruptibly|exclusive(ly)?|shared)?");
    private static final Pattern CHANGES = Pattern.compile(
            "(force|try)?(?i:create|delete|remove|unlink|move|rename|copy|mkdir|write|truncate|touch|clean).*"
                    + "|set(Length|LastModified.*|Attribute|Posix.*)|transfer(To|From)|new(OutputStream|BufferedWriter)");
    private static final Pattern LOOKS = Pattern.compile("(not)?[eE]xists|is[A-Z].*|can[A-Z].*|(list|read|walk|find).*"
            + "|size|length|lines|open|(get)?[lL]astModified.*|getAttribute|new[A-Z].*|toRealPath");
    private static final Pattern OPENS_TO_WRITE = Pattern.compile("\\b(WRITE|APPEND|CREATE|CREATE_NEW)\\b|\"rw[sd]?\"");

    private ForeignCalls() {}

    static Optional<Effect> effectOf(Call call) {
        if (call.isOf(FILE_LOCK)) {
            return Optional.of(Effect.LOCK).filter(effect -> call.name().matches("release|close"));
        }
        if (call.name().startsWith("put")
                && call.receiver()
                        .filter(buffer -> Call.isA(call.source().type(buffer), "java.nio.MappedByteBuffer"))
                        .isPresent()) {
            return Optional.of(Effect.CHANGE);
        }
        if (call.isOf(FILE_TYPES) || call.name().equals("toRealPath")) {
            return byName(call);
        }
        if (call.isOf(STREAMS)) {
            // A stream may lead anywhere, but one that cannot fail leads to no file.
            return Optional.of(Effect.CHANGE)
                    .filter(effect -> call.throwsIoException() && call.name().matches("write.*|flush"));
        }
        if (call.throwsIoException()
                && call.name().matches("(store|write|transfer).*")
                && call.target().getParameters().stream()
                        .anyMatch(parameter -> Call.isA(parameter.asType(), STREAMS))) {
            return Optional.of(Effect.CHANGE);
        }
        boolean ofTheJdk = call.owner().toString().matches("javax?\\..*");
        boolean mayTouchFiles = call.target().getModifiers().contains(Modifier.NATIVE)
                || call.target().getParameters().stream().anyMatch(parameter -> Call.isA(parameter.asType(), PLACES))
                || (call.throwsIoException() && (isNamedLock(call) || isNamedSync(call)));
        return !ofTheJdk && mayTouchFiles ? byName(call) : Optional.empty();
    }

    static boolean isNamedLock(Call call) {
        return LOCKS.matcher(call.name()).matches();
    }

    static boolean isNamedSync(Call call) {
        return SYNCS.matcher(call.name()).matches();
    }

    private static Optional<Effect> byName(Call call) {
        if (isNamedSync(call)) {
            return Optional.of(Effect.SYNC);
        }
        if (isNamedLock(call)) {
            return Optional.of(Effect.LOCK);
        }
        boolean constructs = call.target().getKind() == ElementKind.CONSTRUCTOR;
        if (CHANGES.matcher(call.name()).matches()
                || OPENS_TO_WRITE.matcher(call.arguments().toString()).find()
                || (constructs && call.isOf("java.io.FileOutputStream", "java.io.FileWriter"))) {
            return Optional.of(Effect.CHANGE);
        }
        return Optional.of(Effect.LOOK)
                .filter(effect -> LOOKS.matcher(call.name()).matches() || (constructs && call.throwsIoException()));
    }
}
