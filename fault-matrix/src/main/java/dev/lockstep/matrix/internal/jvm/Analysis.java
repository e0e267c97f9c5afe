package dev.lockstep.matrix.internal.jvm;

import com.sun.source.tree.CompilationUnitTree;
import com.sun.source.util.JavacTask;
import java.util.List;

/** A module's sources as attributed trees. The task answers questions about them until its compiler is used again. */
public record Analysis(JavacTask task, List<CompilationUnitTree> units) {}
