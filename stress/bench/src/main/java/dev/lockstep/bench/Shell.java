package dev.lockstep.bench;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** Times whole processes. A command runs in the scratch directory, with the checkout in $LOCKSTEP. */
record Shell(Path home, Path scratch) {
    /** Returns the seconds that a command took. One that ends another way than expected is no measurement. */
    double time(String command, int expectedExit, String expectedOutput) throws IOException, InterruptedException {
        ProcessBuilder builder = new ProcessBuilder("sh", "-c", command)
                .directory(scratch.toFile())
                .redirectErrorStream(true)
                .redirectOutput(scratch.resolve("output.txt").toFile());
        builder.environment().put("LOCKSTEP", home.toString());
        long start = System.nanoTime();
        int exit = builder.start().waitFor();
        double seconds = (System.nanoTime() - start) / 1e9;
        String output = output();
        if (exit != expectedExit || !output.contains(expectedOutput)) {
            throw new IOException(command + " exited with " + exit + ", expected to print \"" + expectedOutput + "\":\n"
                    + output.substring(Math.max(0, output.length() - 4000)));
        }
        return seconds;
    }

    double time(String command) throws IOException, InterruptedException {
        return time(command, 0, "");
    }

    static String word(String text) {
        return "'" + text.replace("'", "'\\''") + "'";
    }

    /** Returns what the last command printed. */
    String output() throws IOException {
        return Files.readString(scratch.resolve("output.txt"));
    }
}
