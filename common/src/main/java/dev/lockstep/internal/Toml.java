package dev.lockstep.internal;

import com.fasterxml.jackson.core.JacksonException;
import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.dataformat.toml.TomlMapper;
import java.nio.file.Path;

/** Loads a TOML file. A module that calls this must depend on the parser itself. */
public final class Toml {
    private Toml() {}

    /** CRLF reads as LF, since a shell would take a carriage return in a multi-line string for part of a word. */
    public static JsonNode read(Path file) {
        try {
            return new TomlMapper().readTree(TextFiles.typed(file));
        } catch (JacksonException e) {
            JsonLocation at = e.getLocation();
            String line = at == null ? "" : " at line " + at.getLineNr();
            throw new BadInputException(file + ": not valid TOML" + line + ": " + e.getOriginalMessage(), e);
        }
    }
}
