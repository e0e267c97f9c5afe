package dev.lockstep.harness.internal.worker;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.lockstep.harness.internal.ptrace.Mail;
import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;

/** A traced worker's end of the {@link Mail}. Any thread may use it. */
final class Post {
    private static final FileOutputStream TO_TRACER = new FileOutputStream(FileDescriptor.in);

    private Post() {}

    /** Returns the tracer's yes or no. */
    static boolean send(Mail kind, String text) {
        return send(kind, text.getBytes(UTF_8));
    }

    @SuppressWarnings("EnumOrdinal") // Both ends are the same build.
    static boolean send(Mail kind, byte[] body) {
        try {
            TO_TRACER.write(ByteBuffer.allocate(1 + body.length)
                    .put((byte) kind.ordinal())
                    .put(body)
                    .array());
            return true;
        } catch (IOException no) {
            return false;
        }
    }

    /** Opens the answers to the thread that reads them. */
    static DataInputStream answers() {
        return new DataInputStream(new BufferedInputStream(new FileInputStream(FileDescriptor.out)));
    }
}
