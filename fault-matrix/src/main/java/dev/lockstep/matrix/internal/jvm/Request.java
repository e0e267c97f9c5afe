package dev.lockstep.matrix.internal.jvm;

import java.io.Serializable;
import java.util.List;

/** Asks a runner to run one test on these class directories, and to write the outcome to the file {@code reply}. */
record Request(String test, List<String> classes, String reply, boolean endProcesses) implements Serializable {}
