package dev.lockstep.sessions.internal.config;

/** The user's config cannot be used as it is. */
public final class ConfigException extends Exception {
    ConfigException(String message) {
        super(message);
    }
}
