package dev.lockstep.harness.internal.agent;

import static net.bytebuddy.matcher.ElementMatchers.isPrivate;
import static net.bytebuddy.matcher.ElementMatchers.named;
import static net.bytebuddy.matcher.ElementMatchers.namedOneOf;
import static net.bytebuddy.matcher.ElementMatchers.takesArguments;

import java.io.File;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import net.bytebuddy.asm.Advice;
import net.bytebuddy.description.method.MethodDescription;
import net.bytebuddy.matcher.ElementMatcher;

/**
 * Where the JDK calls the {@link Agent}. Byte Buddy copies each body below into a method of the JDK. Those that run at
 * its end are skipped if it throws, since a call that fails has only looked.
 */
final class Hooks {
    private static final String FILE = "java.io.File";
    private static final String CALLS = "sun.nio.fs.UnixNativeDispatcher";

    private static final List<Hook> OF_FILES = List.of(
            // Each method of java.io that takes a name to the system checks it here first.
            new Hook(FILE, named("isInvalid"), OnFile.class),
            new Hook(FILE, namedOneOf("createNewFile", "delete", "mkdir"), OnFileName.class),
            new Hook(FILE, named("renameTo"), OnFileRename.class),
            new Hook(FILE, named("createTempFile").and(takesArguments(3)), OnTemporaryFile.class),
            new Hook(
                    FILE,
                    namedOneOf("setLastModified", "setReadOnly", "setReadable", "setWritable", "setExecutable"),
                    OnFileAttribute.class),
            new Hook(FILE, namedOneOf("list", "listFiles"), OnFileListing.class),
            new Hook("java.io.FileOutputStream", named("open"), OnOutputStream.class),
            new Hook("java.io.RandomAccessFile", named("open"), OnRandomAccess.class),
            new Hook("sun.nio.fs.UnixPath", named("getByteArrayForSysCalls"), OnPath.class),
            new Hook(
                    "sun.nio.fs.UnixPath",
                    namedOneOf("toUnixPath", "startsWith", "endsWith", "equals"),
                    OnOtherPath.class),
            new Hook(
                    "java.nio.file.CopyMoveHelper",
                    namedOneOf("copyToForeignTarget", "moveToForeignTarget"),
                    OnTwoPaths.class),
            new Hook(CALLS, named("open"), OnOpen.class),
            new Hook(
                    CALLS,
                    namedOneOf("link", "unlink", "mknod", "rename", "mkdir", "rmdir", "symlink", "lchown"),
                    OnNames.class),
            new Hook(CALLS, namedOneOf("chown", "chmod", "fchmodat"), OnAttribute.class),
            new Hook("sun.nio.fs.UnixFileAttributeViews$Basic", named("setTimes"), OnView.class),
            new Hook("sun.nio.fs.UnixUserDefinedFileAttributeView", namedOneOf("write", "delete"), OnView.class),
            new Hook("sun.nio.fs.UnixFileSystemProvider", named("newDirectoryStream"), OnListing.class),
            new Hook("sun.nio.fs.UnixSecureDirectoryStream", named("getName"), OnRelative.class),
            new Hook("java.lang.ProcessBuilder", named("start").and(isPrivate()), OnProcess.class));

    /** JDK 22 added the method. */
    private static final List<Hook> OF_ARENAS = Runtime.version().feature() < 22
            ? List.of()
            : List.of(new Hook("java.nio.channels.FileChannel", named("map").and(takesArguments(4)), OnArena.class));

    static final List<Hook> ALL = Stream.of(OF_FILES, OF_ARENAS, RuntimeHooks.ALL)
            .flatMap(List::stream)
            .toList();

    record Hook(String type, ElementMatcher<? super MethodDescription> methods, Class<?> advice) {}

    private Hooks() {}

    static final class OnFile {
        private OnFile() {}

        @Advice.OnMethodEnter
        static void enter(@Advice.FieldValue("path") String name) {
            Agent.passed(Agent.FILE, name);
        }
    }

    static final class OnFileName {
        private OnFileName() {}

        @Advice.OnMethodExit
        static void exit(@Advice.FieldValue("path") String name, @Advice.Return boolean done) {
            if (done) {
                Agent.passed(Agent.NAME_CHANGED, name);
            }
        }
    }

    static final class OnFileRename {
        private OnFileRename() {}

        @Advice.OnMethodExit
        static void exit(
                @Advice.FieldValue("path") String name, @Advice.Argument(0) File target, @Advice.Return boolean done) {
            if (done) {
                Agent.passed(Agent.NAME_CHANGED, name);
                Agent.passed(Agent.NAME_CHANGED, target.getPath());
            }
        }
    }

    static final class OnTemporaryFile {
        private OnTemporaryFile() {}

        @Advice.OnMethodExit
        static void exit(@Advice.Return File made) {
            Agent.passed(Agent.NAME_CHANGED, made.getPath());
        }
    }

    static final class OnFileAttribute {
        private OnFileAttribute() {}

        @Advice.OnMethodExit
        static void exit(@Advice.FieldValue("path") String name, @Advice.Return boolean done) {
            if (done) {
                Agent.passed(Agent.CHANGED, name);
            }
        }
    }

    static final class OnFileListing {
        private OnFileListing() {}

        @Advice.OnMethodExit
        static void exit(@Advice.FieldValue("path") String name) {
            Agent.passed(Agent.LISTED, name);
        }
    }

    static final class OnOutputStream {
        private OnOutputStream() {}

        @Advice.OnMethodExit
        static void exit(@Advice.Argument(0) String name) {
            Agent.passed(Agent.CHANGED, name);
        }
    }

    static final class OnRandomAccess {
        private static final int READ_WRITE = 2;

        private OnRandomAccess() {}

        @Advice.OnMethodExit
        static void exit(@Advice.Argument(0) String name, @Advice.Argument(1) int mode) {
            if ((mode & READ_WRITE) != 0) {
                Agent.passed(Agent.CHANGED, name);
            }
        }
    }

    static final class OnPath {
        private OnPath() {}

        @Advice.OnMethodEnter
        static void enter(@Advice.This Object path) {
            Agent.passed(Agent.PATH, path);
        }
    }

    static final class OnOtherPath {
        private OnOtherPath() {}

        @Advice.OnMethodEnter
        static void enter(@Advice.Origin Class<?> own, @Advice.Argument(0) Object other) {
            if (!own.isInstance(other) && other instanceof Path) {
                Agent.passed(Agent.OTHER_PATH, other);
            }
        }
    }

    static final class OnTwoPaths {
        private OnTwoPaths() {}

        @Advice.OnMethodEnter
        static void enter(@Advice.Argument(0) Object source, @Advice.Argument(1) Object target) {
            Agent.passed(Agent.OTHER_PATH, source);
            Agent.passed(Agent.OTHER_PATH, target);
        }
    }

    static final class OnArena {
        private OnArena() {}

        @Advice.OnMethodEnter
        static void enter(@Advice.This Object channel) {
            Agent.passed(Agent.ARENA, channel);
        }
    }

    static final class OnOpen {
        private static final int WRITE_ONLY_OR_READ_WRITE = 1 | 2;

        private OnOpen() {}

        @Advice.OnMethodExit
        static void exit(@Advice.Argument(0) Object path, @Advice.Argument(1) int flags) {
            if ((flags & WRITE_ONLY_OR_READ_WRITE) != 0) {
                Agent.passed(Agent.CHANGED, path);
            }
        }
    }

    static final class OnNames {
        private OnNames() {}

        @Advice.OnMethodExit
        static void exit(@Advice.AllArguments Object[] arguments) {
            for (Object argument : arguments) {
                if (argument instanceof Path) {
                    Agent.passed(Agent.NAME_CHANGED, argument);
                }
            }
        }
    }

    static final class OnAttribute {
        private OnAttribute() {}

        @Advice.OnMethodExit
        static void exit(@Advice.AllArguments Object[] arguments) {
            for (Object argument : arguments) {
                if (argument instanceof Path) {
                    Agent.passed(Agent.CHANGED, argument);
                }
            }
        }
    }

    static final class OnView {
        private OnView() {}

        @Advice.OnMethodExit
        static void exit(@Advice.FieldValue("file") Object path) {
            Agent.passed(Agent.CHANGED, path);
        }
    }

    static final class OnListing {
        private OnListing() {}

        @Advice.OnMethodExit
        static void exit(@Advice.Argument(0) Object path) {
            Agent.passed(Agent.LISTED, path);
        }
    }

    static final class OnRelative {
        private OnRelative() {}

        @Advice.OnMethodEnter
        static void enter(@Advice.This Object stream) {
            Agent.passed(Agent.RELATIVE, stream);
        }
    }

    static final class OnProcess {
        private OnProcess() {}

        @Advice.OnMethodEnter
        static void enter(@Advice.This Object builder) {
            Agent.passed(Agent.PROCESS, builder);
        }
    }
}
