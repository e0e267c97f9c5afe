package dev.lockstep.matrix.internal.jvm;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.source.tree.CompilationUnitTree;
import com.sun.source.util.JavacTask;
import dev.lockstep.internal.BadInputException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import javax.tools.Diagnostic;
import javax.tools.DiagnosticCollector;
import javax.tools.JavaCompiler;
import javax.tools.JavaFileObject;
import javax.tools.SimpleJavaFileObject;
import javax.tools.StandardJavaFileManager;
import javax.tools.StandardLocation;
import javax.tools.ToolProvider;

/** A compiler for one thread. It keeps the project's jars open between compilations. */
final class Javac implements AutoCloseable {
    private final JavaCompiler compiler;
    private final StandardJavaFileManager files;
    private final List<String> options = new ArrayList<>(List.of("-g", "-implicit:none", "-nowarn"));
    private final Path root;

    Javac(Path root, List<String> arguments, List<Path> processors) {
        this.root = root;
        compiler = Optional.ofNullable(ToolProvider.getSystemJavaCompiler())
                .orElseThrow(() -> new BadInputException("this Java has no compiler; run the matrix on a JDK"));
        files = compiler.getStandardFileManager(null, Locale.ROOT, UTF_8);
        if (!processors.isEmpty()) {
            options.addAll(List.of("-processorpath", Layout.join(processors)));
        } else if (!choosesProcessors(arguments)) {
            options.add("-proc:none");
        }
        options.addAll(arguments);
    }

    static boolean choosesProcessors(List<String> arguments) {
        return arguments.stream().anyMatch(argument -> argument.matches("--?proc.*"));
    }

    /** Compiles sources, given with their text, and returns the errors, if there are any. */
    Optional<String> compile(Map<Path, String> sources, List<Path> classPath, Path output) throws IOException {
        if (sources.isEmpty()) {
            return Optional.empty();
        }
        var diagnostics = new DiagnosticCollector<JavaFileObject>();
        if (task(sources, classPath, output, diagnostics).call()) {
            return Optional.empty();
        }
        return Optional.of(diagnostics.getDiagnostics().stream()
                .filter(diagnostic -> diagnostic.getKind() == Diagnostic.Kind.ERROR)
                .map(this::describe)
                .collect(Collectors.joining("\n")));
    }

    /** For sources that are known to compile. */
    Analysis analyse(Map<Path, String> sources, List<Path> classPath, Path output) throws IOException {
        JavacTask task = task(sources, classPath, output, new DiagnosticCollector<>());
        List<CompilationUnitTree> units = new ArrayList<>();
        task.parse().forEach(units::add);
        task.analyze();
        return new Analysis(task, units);
    }

    private JavacTask task(
            Map<Path, String> sources,
            List<Path> classPath,
            Path output,
            DiagnosticCollector<JavaFileObject> diagnostics)
            throws IOException {
        files.setLocationFromPaths(StandardLocation.CLASS_PATH, classPath);
        files.setLocationFromPaths(StandardLocation.SOURCE_PATH, List.of());
        files.setLocationFromPaths(StandardLocation.CLASS_OUTPUT, List.of(output));
        List<JavaFileObject> units = sources.entrySet().stream()
                .map(source -> unit(source.getKey(), source.getValue()))
                .toList();
        try {
            return (JavacTask) compiler.getTask(Writer.nullWriter(), files, diagnostics, options, null, units);
        } catch (IllegalArgumentException e) {
            throw new BadInputException("java.javac-args: " + e.getMessage(), e);
        }
    }

    CompilationUnitTree parse(Path file, String text) throws IOException {
        var task = (JavacTask) compiler.getTask(
                Writer.nullWriter(), files, ignored -> {}, List.of("-proc:none"), null, List.of(unit(file, text)));
        return task.parse().iterator().next();
    }

    private String describe(Diagnostic<? extends JavaFileObject> error) {
        String place = error.getSource() == null
                ? ""
                : root.relativize(Path.of(error.getSource().toUri())) + ":" + error.getLineNumber() + ": ";
        return place + error.getMessage(Locale.ROOT);
    }

    private static JavaFileObject unit(Path file, String text) {
        return new SimpleJavaFileObject(file.toUri(), JavaFileObject.Kind.SOURCE) {
            @Override
            public CharSequence getCharContent(boolean ignoreEncodingErrors) {
                return text;
            }
        };
    }

    @Override
    public void close() {
        try {
            files.close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
